"""Synthetic students who answer lesson 2 each in a way of their own, and others who copy them.

A student has habits (names, loops or arrays, comments, phrasing) that run through all answers, and
some ways are far commoner than others, as in a real class. In the templates, `{a|b}` is a choice,
`<name>` a variable, and `#: ` starts a comment that only some students write.
"""

import random
import re
from dataclasses import dataclass, field, replace

from svmcourse.engine.results import Outcome, Result

from synthetic import added, right

NAMES = {
    "n": "n N m num_points n_points count size",
    "i": "i k a p row idx",
    "j": "j l b q col jdx",
    "out": "result out res ans answer value total ret",
    "Z": "Z A signed yX Xy M scaled B",
    "x0": "x0 start alpha0 init a0 guess initial",
    "box": "bounds bnds box limits allowed bds",
    "fit": "res result sol opt report r solution",
    "tol": "tol eps threshold cutoff thresh dust",
    "sv": "sv support indices svs found keep",
}
COUNT = "{len(@)|@.shape[0]|@.size|np.size(@)}"
SIZE = "<n> = {len(Q)|Q.shape[0]|Q.shape[1]|np.shape(Q)[0]}"
START = "{np.zeros(<n>)|np.ones(<n>)|np.zeros(<n>, dtype=float)|np.full(<n>, 0.1)|[0.0] * <n>}"
BOX = "{[(0, None)] * <n>|Bounds(0, np.inf)|[(0, None) for _ in range(<n>)]|[(0, np.inf)] * <n>}"
CALL = (
    "minimize({dual_objective, @, args=(Q,), jac=dual_gradient"
    "|lambda a: dual_objective(a, Q), @, jac=lambda a: dual_gradient(a, Q)"
    "|fun=dual_objective, x0=@, jac=dual_gradient, args=(Q,)}, "
    "bounds=<box>{|, method='L-BFGS-B'|, method='SLSQP'|, tol=1e-12})"
)
DUST = "{1e-6|1e-5|1e-4|0.001|1e-3 * alpha.max()|1e-4 * np.max(alpha)|1e-6 * max(alpha)}"
# For each exercise: its first line, then ways with arrays, ways with loops, and wrong ways.
CODE = {
    "dual_matrix": (
        "def dual_matrix(X, y):",
        [
            "#: Q\nreturn {np.outer(y, y) * (X.T @ X)|(X * y).T @ (X * y)"
            "|(X.T @ X) * np.outer(y, y)"
            "|y[:, None] * y[None, :] * np.dot(X.T, X)|np.einsum('i,j,ki,kj->ij', y, y, X, X)}",
            "#: Q\n<Z> = {X * y|X @ np.diag(y)|y * X|np.multiply(X, y)|X * y.reshape(1, -1)}\n"
            "return {<Z>.T @ <Z>|np.dot(<Z>.T, <Z>)|<Z>.T.dot(<Z>)"
            "|np.matmul(<Z>.transpose(), <Z>)}",
            "Y = np.diag(y)\n#: Q\n<out> = {Y.T @ X.T @ X @ Y|Y @ (X.T @ X) @ Y}\nreturn <out>",
        ],
        [
            "<n> = {len(y)|X.shape[1]|y.size}\n<out> = np.{zeros|empty}((<n>, <n>))\n"
            "for <i> in range(<n>):\n    for <j> in range(<n>):\n        #: Q\n"
            "        <out>[<i>{, |][}<j>] = y[<i>] * y[<j>] * {np.dot(X[:, <i>], X[:, <j>])"
            "|(X[:, <i>] @ X[:, <j>])|sum(X[:, <i>] * X[:, <j>])}\nreturn <out>",
        ],
        ["#: Q\nreturn {X.T @ X|np.dot(X.T, X)|np.outer(y, y) * (X @ X.T)|y * (X.T @ X)}"],
    ),
    "dual_objective": (
        "def dual_objective(alpha, Q):",
        [
            "#: f\nreturn {0.5 *|1 / 2 *|(1 / 2) *|.5 *} {alpha @ Q @ alpha|alpha.T @ Q @ alpha"
            "|np.dot(alpha, Q @ alpha)|alpha.dot(Q).dot(alpha)} - "
            "{alpha.sum()|np.sum(alpha)|sum(alpha)|np.ones(len(alpha)) @ alpha}",
            "#: f\n<out> = {alpha @ Q @ alpha|alpha @ (Q @ alpha)"
            "|np.dot(np.dot(alpha, Q), alpha)}\n"
            "return {<out> / 2|0.5 * <out>} - {np.sum(alpha)|alpha.sum()|sum(alpha)}",
        ],
        [
            f"<out> = {{0|0.0}}\nfor <i> in range({COUNT.replace('@', 'alpha')}):\n    #: f\n"
            "    <out> += {0.5 * alpha[<i>] * (Q[<i>] @ alpha) - alpha[<i>]"
            "|alpha[<i>] * (np.dot(Q[<i>, :], alpha) / 2 - 1)}\nreturn {<out>|float(<out>)}"
        ],
        ["return {alpha @ Q @ alpha - alpha.sum()|np.sum(alpha) - 0.5 * alpha @ Q @ alpha}"],
    ),
    "dual_gradient": (
        "def dual_gradient(alpha, Q):",
        [
            "#: gradient\nreturn {Q @ alpha|np.dot(Q, alpha)|Q.dot(alpha)"
            "|0.5 * (Q + Q.T) @ alpha} - "
            "{1|np.ones(len(alpha))|np.ones_like(alpha)|1.0|np.ones(Q.shape[0])}"
        ],
        [
            f"{SIZE}\n#: gradient\nreturn np.array([{{Q[<i>] @ alpha|np.dot(Q[<i>], alpha)"
            "|sum(Q[<i>] * alpha)} - 1 for <i> in range(<n>)])"
        ],
        ["return {Q @ alpha|2 * Q @ alpha - 1|1 - Q @ alpha}"],
    ),
    "solve_dual": (
        "def solve_dual(Q):",
        [
            f"{SIZE}\n#: start\n<x0> = {START}\n#: bounds\n<box> = {BOX}\n"
            f"<fit> = {CALL.replace('@', '<x0>')}\n"
            "{|print(<fit>.message)\n|assert <fit>.x.shape == (<n>,)\n}"
            "return {<fit>.x|<fit>['x']|np.maximum(<fit>.x, 0)}",
            f"{SIZE}\n#: bounds\n<box> = {BOX}\nreturn {CALL.replace('@', START)}.x",
        ],
        [
            f"{SIZE}\n<box> = {BOX}\n#: start\n<x0> = {START}\nfor _ in range({{3|4|5|10}}):\n"
            f"    <x0> = {CALL.replace('@', '<x0>')}.x\nreturn <x0>",
        ],
        [f"{SIZE}\n<fit> = minimize(dual_objective, {START}, args=(Q,))\nreturn <fit>.x"],
    ),
    "primal_weights": (
        "def primal_weights(alpha, X, y):",
        [
            "#: w\nreturn {X @ (alpha * y)|X @ (y * alpha)|X @ np.diag(y) @ alpha|(X * y) @ alpha"
            "|np.dot(X, alpha * y)|np.sum(alpha * y * X, axis=1)|(alpha * y * X).sum(axis=1)}"
        ],
        [
            "<out> = np.zeros({X.shape[0]|len(X)})\nfor <i> in range({len(y)|X.shape[1]}):\n"
            "    #: w\n    <out> {+=|= <out> +} alpha[<i>] * y[<i>] * {X[:, <i>]|X.T[<i>]}\n"
            "return <out>"
        ],
        ["return {X @ alpha|np.dot(X, alpha)|X.T @ (alpha * y)}"],
    ),
    "support_vectors": (
        "def support_vectors(alpha):",
        [
            f"#: dust\nreturn {{np.where(alpha > {DUST})[0]|np.flatnonzero(alpha > {DUST})}}",
            f"#: dust\n<tol> = {DUST}\nreturn {{np.where(alpha > <tol>)[0]"
            "|np.nonzero(alpha > <tol>)[0]|np.arange(len(alpha))[alpha >= <tol>]}",
        ],
        [
            f"#: dust\nreturn [<i> for <i>, <j> in enumerate(alpha) if <j> > {DUST}]",
            f"<sv> = []\nfor <i> in range({COUNT.replace('@', 'alpha')}):\n    #: dust\n"
            f"    if alpha[<i>] > {DUST}:\n        <sv>.append(<i>)\n"
            "return {<sv>|np.array(<sv>)}",
        ],
        ["return {np.where(alpha > 0)[0]|np.nonzero(alpha)[0]|np.flatnonzero(alpha > 1)}"],
    ),
    "hard_margin_solution": (
        "",
        [
            "{alpha_star = solve_dual(dual_matrix(X, y))"
            "|<Z> = dual_matrix(X, y)\nalpha_star = solve_dual(<Z>)}\n#: w\n"
            "w_star = primal_weights(alpha_star, X, y)\n"
            "{n_support = len(support_vectors(alpha_star))"
            "|<sv> = support_vectors(alpha_star)\nn_support = len(<sv>)}"
            "{|\nprint(w_star, n_support)|\nprint('w =', w_star)|\nw_star}"
        ],
        [],
        [],
    ),
}
COMMENTS = {
    "Q": "{build|compute|this is|make|form} {the matrix|Q|the Gram matrix|each entry} "
    "{with the labels|from the formula|as in the notes|times the signs|using columns}",
    "f": "{the|our|compute the|return the} {dual objective|objective|value of f|quadratic form} "
    "{minus the sum|to be minimised|from above|with the half|as a scalar}",
    "gradient": "{derivative|gradient|slope} {of f|wrt alpha|of the dual} "
    "{since Q is symmetric|worked out on paper|has shape n|from the lecture}",
    "start": "{start|begin|initialise|first guess} {at a feasible point|anywhere|simply|somewhere}",
    "bounds": "{alpha|every multiplier|each entry} {must be|has to stay|is} "
    "{non-negative|at least zero|positive or zero|bounded below}",
    "w": "{recover|get|compute|work out} {w|the weights|the normal vector} "
    "{from alpha|by equation 1|as a weighted sum|from the multipliers}",
    "dust": "{ignore|drop|skip|filter out} {tiny values|rounding noise|the dust|near zeros} "
    "{from the solver|with a threshold|here|first}",
}
SO = "{so|therefore|which means that|and hence|thus|and this tells us that}"
PROSE = {
    "moving_a_point": [
        "{(a)|a)|For deletion:|If we delete it,|First part:} {nothing happens|w* stays the same"
        "|there is no change|the solution is unaffected|we get the same weights}.",
        "{Its margin|The margin of this point|The value of y w.x|The score there} "
        "{is|equals|comes to|works out as} {11|$11 > 1$|12 - 1 = 11|well above one}, "
        f"{SO} {{its multiplier is zero|alpha is 0 for it|it is not a support vector"
        "|the constraint is inactive|it plays no role}"
        "{| by complementary slackness| according to KKT| in the optimum}.",
        "{(b)|b)|After the move|When it is moved,|In the second case} "
        "{the margin|its margin|the old score} {is only|drops to|becomes|would be} "
        f"{{0.5|one half|$3 - 2.5$|less than 1}}, {SO} {{the constraint is violated"
        "|it lies inside the band|the old w is infeasible|it turns into a support vector}.",
        "{The band|The street|The gap between the classes|The width} "
        "{gets|becomes|has to get|will be} {narrower|smaller|thinner|tighter}"
        "{| because w grows| as the norm increases| to make room| than it was before}.",
    ],
    "uniqueness": [
        "{There are|We have|I count|The plot shows} {six|6|many|more than two} "
        "{points on the margin|support vectors|active constraints} {but only|and just|yet merely} "
        f"{{two dimensions|2 equations|two coordinates}}, {SO} {{they are linearly dependent"
        "|the system is underdetermined|many alphas give one w|Q is singular}.",
        "{For w,|On the other hand|In the primal|But|As for the weights,} "
        "{the objective|the squared norm|the cost|what we minimise} is "
        "{strictly convex|a bowl|strongly convex|a positive definite quadratic}"
        "{| on a convex set| with linear constraints| everywhere}.",
        "{If two were optimal,|Given two solutions,|Take two optima:|Assume w1 and w2 both work;} "
        "{their midpoint|the average|the point halfway|(w1 + w2)/2} {is|would be|must be} "
        "{feasible and shorter|allowed and better|still valid with a smaller norm}"
        "{, a contradiction|, which is impossible|| and we are done}.",
    ],
}
SCRATCH = (
    "{print(dual_matrix(X, y).shape)|print(X.shape, y.shape)|alpha_star.round(3)|X[:, :3]"
    "|print(np.round(y * (w_star @ X), 2))|np.linalg.eigvalsh(dual_matrix(X, y))"
    "|print(2 / np.linalg.norm(w_star))|print(np.linalg.matrix_rank(dual_matrix(X, y)))}"
)


@dataclass(frozen=True)
class Student:
    code: dict[str, str]
    written: dict[str, str]
    wrong: frozenset[str]
    variables: list[str]
    cells: dict[str, str] = field(default_factory=dict)  # the added ones, by id

    def result(self):
        outcomes = [
            Outcome(name, f"test_{name}", float(name not in self.wrong), 1, "", code=code)
            for name, code in self.code.items()
        ]
        cells = {"other_code": list(self.cells.values()), "added_cell_ids": list(self.cells)}
        return Result("", outcomes, [], written=dict(self.written), **cells)

    def notebook(self):
        notebook = right(**self.code, **self.written)
        for cell_id, text in self.cells.items():
            cells = added(notebook, text)["cells"]
            next(cell for cell in cells if "id" not in cell)["id"] = cell_id
        return notebook


def choose(options, rng):
    """The first option is the commonest, by Zipf's law."""
    return rng.choices(options, [1 / rank for rank in range(1, len(options) + 1)])[0]


def expand(template, rng, habits):
    """A choice that comes up again is mostly made as before."""

    def chosen(found):
        if found[1] not in habits or rng.random() < 0.2:
            habits[found[1]] = choose(found[1].split("|"), rng)
        return habits[found[1]]

    while (expanded := re.sub(r"\{([^{}]*)\}", chosen, template)) != template:
        template = expanded
    return template


def independent(rng):
    habits, code, wrong = {}, {}, set()
    names = {key: choose(options.split(), rng) for key, options in NAMES.items()}
    loops, comments = rng.choice([0.05, 0.05, 0.3, 0.9]), rng.choice([0, 0, 0.3, 0.9])
    errs = rng.choice([0, 0, 0.1, 0.5])

    def comment(found):
        return f"{found[1]}# {COMMENTS[found[2]]}\n" if rng.random() < comments else ""

    for name, (first_line, ways, with_loops, mistaken) in CODE.items():
        if mistaken and rng.random() < errs:
            ways = mistaken
            wrong.add(name)
        elif with_loops and rng.random() < loops:
            ways = with_loops
        body = expand(re.sub(r"( *)#: (\w+)\n", comment, choose(ways, rng)), rng, habits)
        body = re.sub(r"<(\w+)>", lambda found: names[found[1]], body)
        code[name] = "\n    ".join([first_line, *body.splitlines()]) if first_line else body
    written = {
        question: " ".join(expand(each, rng, habits) for each in sentences if rng.random() < 0.85)
        for question, sentences in PROSE.items()
    }
    cells = {new_id(rng): expand(SCRATCH, rng, {}) for _ in range(rng.choice([0, 0, 1, 2]))}
    return Student(code, written, frozenset(wrong), list(names.values()), cells)


def new_id(rng):
    return f"{rng.getrandbits(32):08x}"


def copy_of(original, rng, disguise="renamed"):
    """`renamed`: pasted into a fresh notebook, with other variables and spacing.

    `reworded`: besides, the comments and added cells are gone, and the prose is the copier's own.
    """
    variables = re.compile(rf"(?<![.\w'])({'|'.join(original.variables)})\b(?![='])")
    suffix = rng.choice(["_", "2", "_val", "_tmp"])

    def disguised(code):
        lines = [line.partition("#") for line in code.splitlines()]
        return "\n".join(
            variables.sub(rf"my_\g<1>{suffix}", line).replace(", ", ",") + hash_ + comment
            for line, hash_, comment in lines
            if not hash_ or disguise == "renamed"
        )

    code = {name: disguised(text) for name, text in original.code.items()}
    if disguise == "reworded":
        return replace(original, code=code, written=independent(rng).written, cells={})
    cells = {new_id(rng): text for text in original.cells.values()}
    return replace(original, code=code, cells=cells)


def a_class(size, copies=0, seed=0, disguise="renamed"):
    """The students by name, and the pairs of which one copied the other."""
    rng = random.Random(seed)
    work = [independent(rng) for _ in range(size)]
    work += [copy_of(original, rng, disguise) for original in work[:copies]]
    names = [f"student{number:04}" for number in rng.sample(range(len(work)), len(work))]
    planted = {tuple(sorted(pair)) for pair in zip(names[:copies], names[size:])}
    return dict(zip(names, work)), planted
