"""Bring text to one form, and find the way back to the original's offsets."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache

from csm_search.text.japanese import HAS_LETTER, KATAKANA, LETTER, is_inside_word

Edit = tuple[int, int, str]
"""A start, an end, and the text to put between them."""

# NFKC over a whole text costs a fifth of MeCab's time, so only characters that it may change are looked at.
_MARKS = r"\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff9e\uff9f"
_UNUSUAL = re.compile(rf"[^\n -~À-ÖØ-öø-ÿ、。々「-』ぁ-ゖァ-ー一-鿿][{_MARKS}]{{0,8}}")
_MARK = re.compile(f"[{_MARKS}]")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]")
# Pairs of a character and its replacement. Text from a PDF has radicals in place of similar kanji.
# NFKC would make ™ two letters of the word before it.
_PAIRS = "™®℠®’'‐-‑-×*÷/⺟母⺠民⻁虎⻄西⻑長⻘青⻝食⻣骨⻤鬼⻨麦⻩黄⻫斉⻭歯⻯竜⻲亀⺒巳⻆角⼾戸⾭青⿈黄⿊黒"
_LOOKALIKES = dict(zip(_PAIRS[::2], _PAIRS[1::2], strict=True))
_LINE_BREAK = re.compile(rf"\n(?:(?<={LETTER}\n)(?={LETTER})|(?<=[A-Za-z0-9,]\n)(?=[a-z]))")
# A repeated ー, or a lookalike inside katakana: 〜 for ー, and hiragana へ for katakana ヘ.
_KANA_TYPO = re.compile(f"[ー〜~へべぺ](?:(?<=ー)ー+|(?<!ー)(?=[{KATAKANA}]{{2}}))")
_KANA_INTENDED = {"へ": "ヘ", "べ": "ベ", "ぺ": "ペ"}
_JAPANESE_SPACE = re.compile(f" (?<={LETTER} )(?= *{LETTER})")
_CONTEXT = 8
_SHORT_LINE = 20


class Normalized:
    """A text in NFKC with hard wraps undone, and 。 for every other line break or control character.

    A space between Japanese words is a full-width one, which MeCab gives as a token.
    """

    __slots__ = ("_passes", "has_japanese", "text")

    def __init__(self, text: str) -> None:
        self._passes: list[list[Edit]] = []
        for find_edits in (_character_edits, _kana_edits, _wrap_edits):
            if edits := list(find_edits(text)):
                text = _apply(text, edits)
                self._passes.append(edits)
        self.has_japanese = not text.isascii() and HAS_LETTER.search(text) is not None
        text = _JAPANESE_SPACE.sub("\u3000", text) if self.has_japanese else text
        # A hyphen before a space is a dash, and joins no words.
        self.text = text.replace("\n", "。").replace("- ", "– ")

    def locate(self, surfaces: Iterable[str]) -> list[tuple[int, int]]:
        """The span in `text` of each of its tokens, which must be given in order."""
        spans, end = [], 0
        for surface in surfaces:
            start = self.text.find(surface, end)
            spans.append((start, end := start + len(surface)))
        return spans

    def original(self, spans: Iterable[tuple[int, int]]) -> Iterable[tuple[int, int]]:
        """Where the given spans of `text` stand in the original."""
        for edits in reversed(self._passes):
            spans = _trace(edits, spans)
        return spans


def _character_edits(text: str) -> Iterator[Edit]:
    if text.isascii() and text.replace("\n", " ").isprintable():
        return
    done = 0
    for match in _UNUSUAL.finditer(text):
        start, end = match.span()
        if start > done and _MARK.match(text, start):
            start -= 1
        cluster = text[start:end]
        if cluster == "\r" and text.startswith("\n", end):
            yield start, end, ""
        elif (plain := _plain(cluster)) != cluster:
            yield start, end, plain
        done = end


@lru_cache(maxsize=4096)
def _plain(cluster: str) -> str:
    if _INVISIBLE.match(cluster):
        return ""
    if unicodedata.category(cluster[0]) in ("Cc", "Cs", "Zl", "Zp"):
        return "\n"
    return _LOOKALIKES.get(cluster) or unicodedata.normalize("NFKC", cluster)


def _kana_edits(text: str) -> Iterator[Edit]:
    for match in () if text.isascii() else _KANA_TYPO.finditer(text):
        (start, end), meant = match.span(), _KANA_INTENDED.get(match[0], "ー")
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        if match[0][0] == "ー" or is_inside_word(before + meant, after):
            yield start, end, meant


def _wrap_edits(text: str) -> Iterator[Edit]:
    """A line break is a wrap if a dictionary word spans it, or an English sentence runs on."""
    for match in _LINE_BREAK.finditer(text):
        at = match.start()
        if text[at + 1].isascii():
            if not _is_in_list(text, at):
                yield at, at + 1, " "
            continue
        before = text[max(0, at - _CONTEXT) : at].rpartition("\n")[2]
        after = text[at + 1 : at + 1 + _CONTEXT].partition("\n")[0]
        if is_inside_word(before, after):
            yield at, at + 1, ""


def _is_in_list(text: str, at: int) -> bool:
    """Whether a line break is among three short lines, which nobody has wrapped."""
    before = text[max(0, at - 2 * _SHORT_LINE - 2) : at].split("\n")[-2:]
    after = text[at + 1 : at + 2 * _SHORT_LINE + 3].split("\n")[:2]
    short = [0 < len(line) <= _SHORT_LINE for line in (*before, *after)]
    here = len(before) - 1
    return short[here] and short[here + 1] and sum(short) > 2


def _apply(text: str, edits: list[Edit]) -> str:
    pieces = []
    done = 0
    for start, end, replacement in edits:
        pieces += [text[done:start], replacement]
        done = end
    return "".join(pieces) + text[done:]


def _trace(edits: list[Edit], spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Map spans of an edited text back to the text before the edits."""
    starts = []
    growth = 0
    for start, end, replacement in edits:
        starts.append(start + growth)
        growth += len(replacement) - (end - start)

    def source(position: int) -> tuple[int, int]:
        """The original characters behind one edited character."""
        if (last := bisect_right(starts, position) - 1) >= 0:
            start, end, replacement = edits[last]
            beyond = position - starts[last] - len(replacement)
            if beyond < 0:
                return start, end
            position = end + beyond
        return position, position + 1

    for start, end in spans:
        yield source(start)[0], source(end - 1)[1]
