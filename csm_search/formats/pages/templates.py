"""The template languages that generators run over a page: Liquid, Jinja, Go templates and MDX."""

import re

# Each opening mark, after its first brace, with its closing mark.
_MARKS = (
    (r"%-?\s*comment\b[^{}]*%\}", r"\{%-?\s*endcomment\s*-?%\}"),
    (r"%-?\s*if false\s*-?%\}", r"\{%-?\s*(?:endif|else)\s*-?%\}"),
    (r"\{[<%]\s*comment\s*[>%]\}\}", r"\{\{[<%]\s*/\s*comment\s*[>%]\}\}"),
    (r"\{?-? ?/\*", r"\*/ ?-?\}{0,2}"),
    (r"#-?\s", r"#\}"),
)
# A mark in code is only mentioned. One with no end matches up to \Z, so that the rest is scanned once.
_COMMENTS = [
    re.compile(rf"\{{(?<!`\{{)(?<!<code>\{{){opening}.*?(?:{closing}|(\Z))", re.DOTALL)
    for opening, closing in _MARKS
]
_TAG = re.compile(r"\{\{(?!`)[^{}]*\}\}|\{%(?!`)[^{}]*%\}")


def without_comments(text: str) -> str:
    for comment in _COMMENTS:
        text = comment.sub(lambda found: found[0] if found[1] is not None else "", text)
    return text


def without_tags(text: str) -> str:
    return _TAG.sub("", text)
