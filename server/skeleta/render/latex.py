"""Parse trees as LaTeX, for the `forest` package."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Tree
from skeleta.render.control_characters import escape_control_characters
from skeleta.render.parse_summary import format_parse_headline, format_tree_caption
lazy from skeleta.parsing.report import Report

_ESCAPES = {
    **{character: f"\\{character}" for character in "#$%&_"},
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    "ε": r"\ensuremath{\varepsilon}",
    "σ": r"\ensuremath{\sigma}",
    "λ": r"\ensuremath{\lambda}",
}
_ESCAPE_TABLE = str.maketrans(_ESCAPES)
_LIGATURE_CHARACTER = re.compile(r"([-,])(?=\1)")
_MAX_INDENTATION_DEPTH = 20

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\fi
\usepackage{adjustbox}
\usepackage[linguistics]{forest}
\setlength{\parindent}{0pt}
"""
_FALLBACK_DEFINITION = r"""% pdfLaTeX prints the code of a character that its fonts lack. LuaLaTeX can load other fonts.
\newcommand{\fallback}[2]{\ifPDFTeX
  \ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{[U+#2]}\fi\fi}
"""  # noqa: E501
_FIGURE_TEMPLATE = r"""\begin{minipage}{\linewidth}
%s\par\medskip
\centering
\begin{adjustbox}{max size={\linewidth}{0.9\textheight}}
%s
\end{adjustbox}
\end{minipage}\par\bigskip"""


def escape_latex(text: str) -> str:
    """Return LaTeX that prints `text` as it is."""
    text = unicodedata.normalize("NFC", escape_control_characters(text))
    return _LIGATURE_CHARACTER.sub(r"\1{}", text.translate(_ESCAPE_TABLE))


def render_latex_tree(tree: Tree, budget: Budget = UNLIMITED) -> str:
    """Return a `forest` environment for `tree`. Braces protect the commas and brackets of text."""
    lines: list[str] = []
    stack: list[tuple[Tree | str | None, int]] = [(tree, 0)]  # None closes a node.
    while stack:
        budget.raise_if_expired()
        node, depth = stack.pop()
        indentation = "  " * min(depth, _MAX_INDENTATION_DEPTH)
        if node is None:
            lines[-1] += "]"
        elif isinstance(node, str):
            lines.append(indentation + _format_leaf(node))
        elif len(node.children) > 1 or (node.children and not node.is_preterminal):
            lines.append(f"{indentation}[{{{escape_latex(node.label)}}}")
            stack += [(child, depth + 1) for child in (None, *reversed(node.children))]
        else:
            leaf = _format_leaf(str(node.children[0]) if node.children else "ε")
            lines.append(f"{indentation}[{{{escape_latex(node.label)}}} {leaf}]")
    return "\n".join([r"\begin{forest}", *lines, r"\end{forest}"])


def _format_leaf(word: str) -> str:
    text = r"\textvisiblespace{}" if word == " " else escape_latex(word)
    return f"[{{{text}}}]"


def render_latex_section(sentence: str, summary: str, figures: Iterable[str] = ()) -> str:
    """Return a heading and a paragraph, followed by `figures`."""
    parts = [rf"\subsection*{{{escape_latex(sentence or 'ε')}}}", rf"{escape_latex(summary)}\par"]
    return "\n".join([*parts, *figures]) + "\n"


def iter_latex_figures(report: Report, budget: Budget = UNLIMITED) -> Iterator[str]:
    """Yield each tree of `report` with its caption, scaled down to fit the page."""
    for rank, parse in enumerate(report.parses, 1):
        caption = escape_latex(format_tree_caption(rank, parse) if report.count > 1 else "")
        yield _FIGURE_TEMPLATE % (rf"\strut {caption}", render_latex_tree(parse.tree, budget))


def render_latex_document(body: str) -> str:
    """Return a complete document around `body`, for pdfLaTeX, LuaLaTeX or XeLaTeX."""
    characters = sorted(character for character in set(body) if ord(character) > 0xFF)
    fallbacks = "".join(f"\\fallback{{{item}}}{{{ord(item):04X}}}\n" for item in characters)
    preamble = _PREAMBLE + (_FALLBACK_DEFINITION + fallbacks if fallbacks else "")
    return f"{preamble}\\begin{{document}}\n{body}\\end{{document}}\n"


def render_latex_report(sentence: str, report: Report, figures: Iterable[str]) -> str:
    """Return a section with the result of `report` for the text `sentence`, and `figures`."""
    summary = format_parse_headline(report)
    if report.failure:
        summary += f": {report.failure.message.replace('`', '')}"
    return render_latex_section(sentence, summary, figures)
