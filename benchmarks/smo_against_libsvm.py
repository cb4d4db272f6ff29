"""Races lesson 7's reference `smo`, on lesson 5's `rbf_kernel`, against scikit-learn's SVC.

Both start from the points, so the time of `smo` includes that of the kernel matrix. Each has
one thread, as LIBSVM can use no more, and the cache of SVC may be as large as that matrix: 800 MB
at n = 10,000. Exits with status 1 if a target is missed.
"""

import argparse
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from collection import notebook
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from smo_kit.data import clouds
from svmcourse.authoring.answers import run_trusted
from svmkit.replies import Array

C = 1.0
SAME_OBJECTIVE = 1e-4
LARGEST_RATIO = {30: 1.5, 300: 1.0}  # of our time to SVC's, by the number of features


def reference(assignment: str, name: str) -> Callable[..., Any]:
    return run_trusted(notebook(assignment), {})[name]


@dataclass(frozen=True)
class Race:
    n: int
    d: int
    kernel_seconds: float
    smo_seconds: float
    svc_seconds: float
    difference: float  # between the two dual values, relative to SVC's

    @property
    def ratio(self) -> float:
        return (self.kernel_seconds + self.smo_seconds) / self.svc_seconds

    @property
    def on_target(self) -> bool:
        return self.difference <= SAME_OBJECTIVE and self.ratio <= LARGEST_RATIO[self.d]

    def __str__(self) -> str:
        return (
            f"| {self.n:,} | {self.d} | {self.kernel_seconds:.3f} | {self.smo_seconds:.3f} "
            f"| {self.svc_seconds:.3f} | {self.ratio:.2f} | {self.difference:.0e} "
            f"| {'met' if self.on_target else 'MISSED'} |"
        )


def race(n: int, d: int, repeats: int, clock: Callable[[], float]) -> Race:
    """Each part's time is its best over the repeats."""
    rbf_kernel, smo = reference("05_kernels", "rbf_kernel"), reference("07_smo", "smo")
    X, y = clouds(n, d)
    rows = np.ascontiguousarray(X.T)

    def run() -> tuple[Array, float]:
        start = clock()
        K = rbf_kernel(X, X, 1 / d)
        kernel_done = clock()
        alpha, _ = smo(K, y, C)
        smo_done = clock()
        svc = SVC(C=C, gamma=1 / d, cache_size=K.nbytes / 2**20).fit(rows, y)
        seconds = np.diff([start, kernel_done, smo_done, clock()])
        svc_beta = np.zeros(n)
        svc_beta[svc.support_] = svc.dual_coef_[0]
        ours, theirs = (y @ beta - beta @ K @ beta / 2 for beta in (y * alpha, svc_beta))
        return seconds, abs(ours / theirs - 1)

    with threadpool_limits(1):
        seconds, differences = zip(*(run() for _ in range(repeats)))
    kernel_seconds, smo_seconds, svc_seconds = np.min(seconds, axis=0)
    return Race(n, d, kernel_seconds, smo_seconds, svc_seconds, max(differences))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[2_000, 10_000], metavar="N")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter
    print("| n | d | kernel (s) | smo (s) | SVC (s) | ratio | objectives differ by | targets |")
    print("|---|---|---|---|---|---|---|---|")
    races = []
    for d in LARGEST_RATIO:
        for n in options.sizes:
            races.append(race(n, d, options.repeats, clock))
            print(races[-1], flush=True)
    return 0 if all(each.on_target for each in races) else 1


if __name__ == "__main__":
    sys.exit(main())
