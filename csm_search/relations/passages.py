"""Find where keys occur in a stored text, and quote the passage. Snippets and `why` share this."""

import re
from collections.abc import Collection, Iterable

from csm_search.store.cache import remembered
from csm_search.store.snapshot import Snapshot
from csm_search.text.japanese import HIRAGANA, LETTER
from csm_search.text.normalize import Normalized
from csm_search.text.term_list import TermList
from csm_search.text.tokens import segment, word_of
from csm_search.text.words import PART, STEM, key_of

SEARCHED_CHARACTERS = 100_000
"""Only so much of a document is searched for a passage, which bounds the cost."""
LEAD = 30
"""The characters to show before a span whose sentence begins too far back."""
_REACH = 1000  # characters on each side of a span that a quotation is cut from
_SPACES = re.compile(r"\s\s+")
_SENTENCE_END = re.compile(r"[。！？\n]\s*|[.!?]\s+")
_CLAUSE = re.compile("([^、。（）「」]*)[、。（）「」]*")
_PLAIN_JAPANESE = re.compile(f"(?:(?![\uf900-\ufaff]){LETTER}|[0-9・])*")
_CACHED_KEYS = 5_000

Span = tuple[int, int]
Marks = tuple[Span, ...]
Place = tuple[int, int, str]
"""The start, end and key of an occurrence."""


@remembered(_CACHED_KEYS)
def written_forms(snapshot: Snapshot, key: str) -> frozenset[str]:
    """Strings that most occurrences of a key contain. A Japanese verb's lacks its inflected ending."""
    forms = [] if snapshot.term(key) is None else snapshot.spellings(key)
    if not (bare := key.removeprefix(STEM)).isascii():
        forms.append(bare[:-1] if len(bare) > 1 and HIRAGANA.fullmatch(bare[-1]) else bare)
    return frozenset(form.removeprefix(STEM) for form in forms)


def places(snapshot: Snapshot, text: str, keys: Collection[str], enough: int = 1) -> list[Place]:
    """Each occurrence of these keys, in order.

    Analysing Japanese is slow, so clauses with none of the keys' written forms are passed over. They are
    read too if fewer than `enough` of the keys turn up without them.
    """
    forms = [form for key in keys for form in written_forms(snapshot, key) if form in text]
    found = _analysed_places(_blanked(text, forms), keys) if forms else []
    return found if len({key for _, _, key in found}) >= enough else _analysed_places(text, keys)


def _blanked(text: str, forms: list[str]) -> str:
    """Replace Japanese clauses that have none of the forms with spaces, so that the rest keep their
    offsets.
    """

    def blank(clause: re.Match[str]) -> str:
        is_kept = any(map(clause[0].__contains__, forms)) or not _PLAIN_JAPANESE.fullmatch(clause[1])
        return clause[0] if is_kept else " " * len(clause[0])

    return _CLAUSE.sub(blank, text)


def _analysed_places(text: str, keys: Collection[str]) -> list[Place]:
    sought, normalized = TermList(keys), Normalized(text)
    stems = {key.removeprefix(STEM) for key in keys if key.startswith(STEM)}
    words = list(map(word_of, next(segment([normalized]))))
    spans = normalized.locate(word.surface for word in words)
    found: list[Place] = []
    for at, word in enumerate(words):
        if word.stem in stems or word.key in stems or word.parts:
            own = [STEM + word.stem, STEM + word.key, *(PART + part for part in word.parts)]
            found += [(*spans[at], key) for key in own if key in sought.keys][:1]
        if word.key in sought.prefixes:
            for end in sought.ends(words, at):
                found.append((spans[at][0], spans[end - 1][1], key_of(words[at:end])))
    return in_original(normalized, found)


def in_original(normalized: Normalized, found: list[Place]) -> list[Place]:
    spans = normalized.original([(start, end) for start, end, _ in found])
    return [(*span, key) for span, (_, _, key) in zip(spans, found, strict=True)]


def marks_in(snapshot: Snapshot, line: str, keys: Collection[str], gap: int) -> Marks:
    return merged(((start, end) for start, end, _ in places(snapshot, line, keys)), gap)


def merged(spans: Iterable[Span], gap: int) -> Marks:
    """The spans in order, with those that overlap or are less than `gap` apart made one."""
    marks: list[Span] = []
    for start, end in sorted(spans):
        if marks and start < marks[-1][1] + gap:
            start, before = marks.pop()
            end = max(end, before)
        marks.append((start, end))
    return tuple(marks)


def quote(text: str, first: int, last: int, characters: int) -> str:
    """The passage around a span, on one line. Runs of spaces take no room in it."""
    before = _SPACES.sub(_one_space, text[max(first - _REACH, 0) : first])
    around = before + _SPACES.sub(_one_space, text[first : last + _REACH])
    first, last = len(before), len(before) + len(_SPACES.sub(" ", text[first:last]))
    start, end = _window(around, first, last, characters)
    line = re.sub(r"\s", " ", around[start:end]).strip()
    return "…" * bool(around[:start].strip()) + line + "…" * bool(around[end:].strip())


def _one_space(run: re.Match[str]) -> str:
    return "\n" if "\n" in run[0] else " "


def _window(text: str, first: int, last: int, characters: int) -> Span:
    """Begin at the span's sentence if that is near, and cut no Latin word."""
    earliest = max(0, min(first, last - characters))
    starts = [found.end() for found in _SENTENCE_END.finditer(text, earliest, first)]
    if starts or not earliest:
        start = starts[-1] if starts else len(text[:first]) - len(text[:first].lstrip())
    else:
        start = max(earliest, first - LEAD)
        start = text.find(" ", start, first) + 1 or start
    end = max(start + characters, last)
    if end < len(text) and (space := text.rfind(" ", max(last, end - LEAD), end + 1)) > 0:
        end = space
    return start, end
