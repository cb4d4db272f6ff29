"""Renders the HTML pages. Everything is escaped, and the pages' own policy forbids scripts."""

from functools import lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_formatter, _lexer = HtmlFormatter(cssclass="code"), PythonLexer()


def number(score: float | None) -> str:
    """A score as text. One that is not known is empty."""
    return "" if score is None else f"{score:g}"


@lru_cache(maxsize=64)
def _highlighted(code: str) -> Markup:
    return Markup(highlight(code, _lexer, _formatter))


_templates = Environment(
    loader=PackageLoader("svmcourse.outputs"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
)
_templates.filters.update(number=number, python=_highlighted)
_templates.globals["code_style"] = Markup(_formatter.get_style_defs(".code"))


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)
