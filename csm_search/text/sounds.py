"""Ways to write one sound: in katakana of another style, and in Latin letters."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import permutations, product

Respelling = dict[str, list[str]]
"""For a piece of a text, what may stand in its place. Either may be empty."""

LONGEST_PIECE = 6

_KATAKANA = "".join(map(chr, range(ord("ァ"), ord("ヴ") + 1))) + "ー"
_ALIKE = (
    "バ ヴァ, ビ ヴィ, ブ ヴ, ベ ヴェ, ボ ヴォ, ビュ ヴュ, ハ ファ, ヒ フィ, ヘ フェ, ホ フォ, "
    "チ ティ, テ ティ, ジ ディ, デ ディ, チュ テュ, ジュ デュ, ツ トゥ, ト トゥ, ド ドゥ, セ シェ, ゼ ジェ, "
    "エ イェ, ジ ヂ, ズ ヅ, ア ァ, イ ィ, ウ ゥ, エ ェ, オ ォ, ヤ ャ, ユ ュ, ヨ ョ, ツ ッ, "
    "ア ヤ, ー イ, ー ウ"
)

# A row of kana, with a dot for a gap, and how English spells its consonant.
_ROWS = {
    "ア イ ウ エ オ": "-",
    "カ キ ク ケ コ": "k c ck ch cc q",
    "ガ ギ グ ゲ ゴ": "g gg gh gu",
    "サ シ ス セ ソ": "s ss c sc th",
    "ザ ジ ズ ゼ ゾ": "z zz s th",
    "タ ティ トゥ テ ト": "t tt th",
    "ダ ディ ドゥ デ ド": "d dd",
    ". チ ツ . .": "t tt ts",
    ". デ . . .": "d",
    ". ジ . . .": "d",
    "ナ ニ ヌ ネ ノ": "n nn kn",
    "ハ ヒ フ ヘ ホ": "h f ph",
    "ファ フィ フ フェ フォ": "f ff ph",
    "バ ビ ブ ベ ボ": "b bb v",
    "ヴァ ヴィ ヴ ヴェ ヴォ": "v",
    "パ ピ プ ペ ポ": "p pp",
    "マ ミ ム メ モ": "m mm",
    "ヤ . ユ イェ ヨ": "y -",
    "ラ リ ル レ ロ": "r rr l ll",
    "ワ ウィ ウ ウェ ウォ": "w wh u",
    ". イ . エ オ": "w u",
    "シャ シ シュ シェ ショ": "sh s ti ci si ssi",
    "シャ . シュ シェ ショ": "ch",
    "ジャ ジ ジュ ジェ ジョ": "j g dg si",
    "チャ チ チュ チェ チョ": "ch tch t ti",
}
# How English spells each column's vowel. A - is no letter: ス, ト and チ often have none, or a silent e.
_VOWELS = ("a u o e i y ou", "i y e ee ea ie ey a u -", "u oo o ou ew ue e -", "e a ea ai", "o a au oa e -")
_MORE = {
    "ー": "- r re w h y l u i",
    "ッ": "-",
    "ン": "n m nn ne gn",
    "ング": "ng",
    "クス": "x",
    "ホワ": "wha whi",
    "ャ": "- a",
    "ズ": "-",  # a key is singular
    "ュ": "- u w",
    "ア": "r er re ar",
    "イ": "- gh",  # the end of the vowel in light and game
    "ウ": "-",
}


def _both_ways(pairs: Iterable[tuple[str, str]]) -> Respelling:
    table = defaultdict(set)
    for pair in pairs:
        for piece, other in permutations(pair):
            table[piece].add(other)
    return {piece: sorted(others) for piece, others in table.items()}


@cache
def kana_variants() -> Respelling:
    """ヴァイオリン and バイオリン."""
    alike = [(pair.split()[0], pair.split()[1]) for pair in _ALIKE.split(",")]
    return _both_ways([*zip(_KATAKANA, _KATAKANA, strict=True), *alike, ("ー", ""), ("ッ", "")])


def _transliterations() -> Iterator[tuple[str, str]]:
    for row, consonants in _ROWS.items():
        for kana, vowels in zip(row.split(), _VOWELS, strict=True):
            for letters in product(consonants.split(), vowels.split()) if kana != "." else ():
                if latin := "".join(letters).replace("-", ""):
                    yield kana, latin
    for kana, spellings in _MORE.items():
        yield from ((kana, latin.strip("-")) for latin in spellings.split())


@cache
def to_latin() -> Respelling:
    """From katakana to Latin letters. It is loose: バス may be bus or bath."""
    return {piece: others for piece, others in _both_ways(_transliterations()).items() if not piece.isascii()}


@cache
def to_katakana() -> Respelling:
    return {piece: others for piece, others in _both_ways(_transliterations()).items() if piece.isascii()}


def steps(table: Respelling, rest: str) -> Iterator[tuple[int, str]]:
    """Each way to respell the start of `rest`: how many characters it takes, and what it writes."""
    for size in range(min(len(rest), LONGEST_PIECE) + 1):
        yield from ((size, written) for written in table.get(rest[:size], ()))


def can_be_written(text: str, other: str, table: Respelling) -> bool:
    """Whether the table can respell `text`, piece by piece, as `other`."""
    waiting, seen = [(0, 0)], set()
    while waiting:
        at, there = waiting.pop()
        for size, written in steps(table, text[at:]):
            if other.startswith(written, there) and (state := (at + size, there + len(written))) not in seen:
                seen.add(state)
                waiting.append(state)
    return (len(text), len(other)) in seen
