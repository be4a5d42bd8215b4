"""Every setting of search and expansion, and the presets."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from csm_search.errors import InputError
from csm_search.relations.csm import Weighting

Settings = TypeVar("Settings")

_LARGEST = 1_000_000


def check_ranges(settings: Any, **ranges: tuple[float, float | None]) -> None:
    """Refuse a dataclass whose plain fields have the wrong type or range. Numbers start at 0."""
    for field in fields(settings):
        value = getattr(settings, field.name)
        low, high = ranges.get(field.name, (0, None))
        if field.type is bool:
            fits, wanted = isinstance(value, bool), "true or false"
        elif field.type == Weighting:
            pair = isinstance(value, tuple) and len(value) == 2
            fits = isinstance(value, bool) or (pair and all(_is_number(w, False, 0, 1) for w in value))
            wanted = "true, false or two numbers from 0 to 1"
        elif field.type in (int, float) or (field.type == int | None and value is not None):
            whole = field.type is not float
            fits = _is_number(value, whole, low, high or _LARGEST)
            wanted = f"a {'whole ' * whole}number from {low} to {high or _LARGEST:,}"
        else:
            continue
        if not fits:
            raise InputError(f"{field.name} must be {wanted}, not {value!r}")


def _is_number(value: Any, whole: bool, low: float, high: float) -> bool:
    kind = hasattr(value, "__index__") or (not whole and isinstance(value, float))
    return kind and not isinstance(value, bool) and low <= value <= high


@dataclass(frozen=True, slots=True)
class SearchSettings:
    """docs/ranking.md has the formulas in which these stand."""

    k1: float = 1.2
    b: float = 0.75
    title_weight: float = 0.3
    """What a word of the title adds, as a share of the title's own BM25."""
    compound_weight: float = 0.2
    """What a Japanese compound of the query adds to its words."""
    phrase_weight: float = 0.2
    """The same for an English phrase."""

    feedback_documents: int = 50
    sharpness: float = 2.0
    rank_decay: float = 0.5
    weighted: Weighting = True
    word_by_word: bool = False
    """Take each word's own vector as a pattern, in place of the whole query's. For comparison."""
    terms: int = 80
    """The most CSM terms to add."""
    burstiness: float = 0.5
    support: float = 3.0
    """A term in this many documents counts half: a rarer one is often an accident or a misspelling."""
    flattening: float = 0.75
    strength: float = 8.5
    """With full evidence, the CSM terms together weigh this times the query's words ** `length_growth`."""
    length_growth: float = 0.7
    enough_words: int = 6
    """A shorter query is weaker evidence: its best documents may be about any one aspect of it."""
    title_share: float = 0.1
    """What remains of the CSM weight if a top title holds the whole query, which then asks for that page."""
    max_likeness: float = 0.62
    """Best documents that are this like their nearest teach next to nothing. 1 turns the test off."""
    smoothing: float = 0.7
    """How far a score may move towards those of the documents most like its own."""

    narrower: int = 10
    """The most narrower terms to add for each term of the query."""
    broader: int = 0
    hierarchy_weight: float = 0.6
    min_hierarchy_score: float = 0.7
    pinned_weight: float = 0.8
    """For each typed word that it stands for, like `synonym_weight`."""
    synonym_weight: float = 0.8

    typed_first: bool = True
    """Keep the best hit first, and every document with a typed word above those with only added terms."""

    def __post_init__(self) -> None:
        shares = ("b", "max_likeness", "smoothing", "title_share", "min_hierarchy_score")
        exponents = ("sharpness", "rank_decay", "burstiness", "flattening", "length_growth")
        ranges = dict.fromkeys(shares, (0, 1)) | dict.fromkeys(exponents, (0, 20))
        check_ranges(self, enough_words=(1, None), **ranges)

    @staticmethod
    def of(settings: "SearchSettings | str") -> "SearchSettings":
        """The preset of that name, or the settings themselves."""
        if isinstance(settings, SearchSettings):
            return settings
        if not isinstance(settings, str) or settings not in PRESETS:
            raise InputError(f"no preset is named {settings!r}. There are: {', '.join(PRESETS)}")
        return PRESETS[settings]


PRESETS = {
    "default": SearchSettings(),
    "recall": SearchSettings(
        strength=10.0,
        terms=70,
        enough_words=4,
        title_share=0.5,
        max_likeness=1.0,
        narrower=25,
        typed_first=False,
    ),
}


def overridden(settings: Settings, changes: Mapping[str, object]) -> Settings:
    """A copy of a dataclass with other values, by name."""
    old: Any = settings
    names = [field.name for field in fields(old)]
    for name in changes:
        if name not in names:
            raise InputError(f"no setting is named {name!r}. There are: {', '.join(names)}")
    new: Settings = replace(old, **{n: tuple(v) if isinstance(v, list) else v for n, v in changes.items()})
    return new
