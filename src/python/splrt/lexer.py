"""SPL for Pygments, which finds it under the name `spl` once the package is installed."""

from pygments.lexer import RegexLexer, words
from pygments.token import (
    Comment,
    Keyword,
    Literal,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    Whitespace,
)


class SplLexer(RegexLexer):
    """Distributions and stochastic processes."""

    name = "SPL"
    aliases = ["spl"]
    filenames = ["*.spl"]

    tokens = {
        "root": [
            (r"\s+", Whitespace),
            (r"--.*", Comment.Single),
            (r"\{-", Comment.Multiline, "comment"),
            (r'"[^"\n]*"', String),
            (
                words(["do", "let", "in", "if", "then", "else", "import"], suffix=r"(?![\w'])"),
                Keyword,
            ),
            (r"(True|False)\b", Keyword.Constant),
            (r"\d{4}-\d\d-\d\d", Literal.Date),
            (r"\d[\d_]*(\.\d[\d_]*)?([eE][-+]?\d+)?%?", Number),
            (r"[A-Z][\w']*", Keyword.Type),
            (r"^[^\W\d][\w']*", Name.Function),
            (r"[^\W\d][\w']*", Name),
            (r"[][(){},;`]", Punctuation),
            (r"[-+*/^<>=!&|$.:\\←→−]", Operator),
        ],
        "comment": [
            (r"\{-", Comment.Multiline, "#push"),
            (r"-\}", Comment.Multiline, "#pop"),
            (r"[^-{]+|[-{]", Comment.Multiline),
        ],
    }
