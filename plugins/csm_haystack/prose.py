"""The words of a document field. It comes from a Django template, and may hold HTML, escaped or not."""

import html
import re

_IS_MARKUP = re.compile(r"</[a-z][a-z0-9]*>|<(br|p|img)[ />]", re.IGNORECASE)
_UNREAD = re.compile(
    r"<!--.*?(-->|\Z)|<(script|style|rt|rp)\b[^<>]*+>.*?(</\2>|</ruby>|\Z)", re.IGNORECASE | re.DOTALL
)
_INLINE = re.compile(
    r"</?(a|abbr|b|code|em|font|i|mark|rb|ruby|s|small|span|strong|sub|sup|u|wbr)(\s[^<>]*+|/)?>",
    re.IGNORECASE,
)
_OTHER_TAGS = re.compile(r"(</?[a-z][^<>]*+>\s*+)++", re.IGNORECASE)


def prose(field: str) -> str:
    """Plain text, in which blocks stay apart. Text that only mentions a tag is left alone.

    Django's `strip_tags` joins the words of neighbouring paragraphs, and raises on some texts: Haystack
    would then keep Whoosh's write lock for good.
    """
    text = html.unescape(field)
    if not _IS_MARKUP.search(text):
        return text
    return html.unescape(_OTHER_TAGS.sub("\n\n", _INLINE.sub("", _UNREAD.sub("", text))))
