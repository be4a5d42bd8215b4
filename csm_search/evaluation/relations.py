"""The weighted CSM paper's experiment: how many of a corpus's strongest pairs does a thesaurus link?"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache, partial
from os import PathLike
from pathlib import Path

import numpy as np

from csm_search.arrays import Floats
from csm_search.documents import Problem
from csm_search.errors import InputError
from csm_search.evaluation.collection import Location, corpus_files
from csm_search.evaluation.retrieval import Progress, temporary_index
from csm_search.evaluation.significance import SignTest, sign_test
from csm_search.evaluation.tables import Table
from csm_search.formats.records.fields import Field, MissingField
from csm_search.formats.records.streaming import read_record_file
from csm_search.index import Index
from csm_search.relations.csm import Weighting, csm, weights_for
from csm_search.relations.pairs import Measure, best_pairs, overlap_in_form
from csm_search.relations.query import default_minimum, term_key
from csm_search.relations.terms import candidate_terms
from csm_search.retrieval.settings import check_ranges
from csm_search.store.snapshot import Snapshot


def dice(n: int, a: Floats, f: Floats, t: Floats, _: Floats) -> Floats:
    return 2 * a / (f + t)


def cosine(n: int, a: Floats, f: Floats, t: Floats, _: Floats) -> Floats:
    return a / np.sqrt(f * t)


def pmi(n: int, a: Floats, f: Floats, t: Floats, _: Floats) -> Floats:
    return np.log2(n * a / (f * t))


def chi_square(n: int, a: Floats, f: Floats, t: Floats, _: Floats) -> Floats:
    """Signed, so that terms which avoid each other do not count as related."""
    excess = n * a - f * t
    return n * excess * np.abs(excess) / (f * t * (n - f) * (n - t))


WEIGHTED, BINARY = "csm-weighted", "csm-binary"
MEASURES: dict[str, Measure] = {
    WEIGHTED: csm,
    BINARY: csm,
    "dice": dice,
    "cosine": cosine,
    "pmi": pmi,
    "chi-square": chi_square,
}


@dataclass(frozen=True, slots=True)
class RelationsSettings:
    top: int = 1000
    min_documents: int | None = None
    """The fewest documents that a pair must share. By default 1 to 3, by the corpus's size."""
    weighted: Weighting = True
    pieces: bool = False
    """Whether a term may pair with one that contains it. They always occur together."""

    def __post_init__(self) -> None:
        check_ranges(self, top=(1, None), min_documents=(1, None))


@dataclass(frozen=True, slots=True)
class JudgedPair:
    corpus: str
    measure: str
    first: str
    second: str
    score: float
    linked: bool


@dataclass(frozen=True, slots=True)
class CorpusResult:
    corpus: str
    documents: int
    terms: int
    """The thesaurus's terms that the corpus holds."""
    weights: tuple[float, float]
    pairs: dict[str, int]
    """By measure, how many pairs were judged: fewer than `top` if the corpus has no more."""
    precision: dict[str, float]


@dataclass(frozen=True, slots=True)
class RelationsSummary:
    corpora: tuple[CorpusResult, ...]
    sign_test: SignTest
    """Of weighted against binary CSM."""


@dataclass(frozen=True, slots=True)
class RelationsReport:
    summary: RelationsSummary
    settings: RelationsSettings
    pairs: tuple[JudgedPair, ...] = field(repr=False)

    def table(self) -> Table:
        return Table(
            ("corpus", "documents", "terms", *MEASURES),
            ("", ",d", ",d", *[".1%"] * len(MEASURES)),
            tuple((c.corpus, c.documents, c.terms, *c.precision.values()) for c in self.summary.corpora),
        )


def evaluate_relations(
    corpora: Sequence[Location | Index],
    thesaurus: Location | Iterable[tuple[str, str]],
    *,
    settings: RelationsSettings | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> RelationsReport:
    """Each corpus is a file, a folder of files or an `Index`. The thesaurus is pairs of linked terms."""
    chosen = settings or RelationsSettings()
    given = list(read_thesaurus(Path(thesaurus)) if isinstance(thesaurus, str | PathLike) else thesaurus)
    results, judged = [], []
    for corpus in corpora:
        path = corpus.path if isinstance(corpus, Index) else Path(corpus)
        with (
            nullcontext(corpus)
            if isinstance(corpus, Index)
            else temporary_index(corpus_files(path), (), progress) as index
        ):
            result, pairs = index.read(partial(_judge, _name(path.resolve()), given, chosen, progress))
        results.append(result)
        judged += pairs
    test = sign_test(*([result.precision[name] for result in results] for name in (WEIGHTED, BINARY)))
    return RelationsReport(RelationsSummary(tuple(results), test), chosen, tuple(judged))


def _name(path: Path) -> str:
    """Without its suffixes. Every BEIR corpus has one file name, so there the folder's serves."""
    name = Path(path.name.removesuffix(".gz")).stem if path.is_file() else path.name
    return path.parent.name if name == "corpus" else name


def read_thesaurus(path: Path) -> Iterator[tuple[str, str]]:
    records = list(read_record_file(path, [Field(("first",)), Field(("second",))]))
    if len(records) == 1 and isinstance(records[0], MissingField):
        records = list(read_record_file(path, [Field(("1",)), Field(("2",)), Field(("3",), False)]))
    for record in records:
        if isinstance(record, Problem) and not isinstance(record, MissingField):
            raise InputError(str(record))
        if isinstance(record, Problem) or not all(record.values[:2]) or any(record.values[2:]):
            cause = "expected two terms, or a header that names the columns first and second"
            raise InputError(str(Problem(str(path), cause, record.line)))
        yield record.values[0], record.values[1]


def _judge(
    corpus: str,
    thesaurus: list[tuple[str, str]],
    settings: RelationsSettings,
    progress: Progress,
    snapshot: Snapshot,
) -> tuple[CorpusResult, list[JudgedPair]]:
    size, label = snapshot.sizes.documents, snapshot.label
    key = cache(partial(term_key, snapshot))
    links = {frozenset(map(key, pair)) for pair in thesaurus}
    terms = candidate_terms(snapshot, 1, True, sorted(set().union(*links)))
    if len(terms) < 2:
        raise InputError(f"{corpus}: the corpus holds fewer than two of the thesaurus's terms")
    minimum = settings.min_documents or default_minimum(size)
    frequent = terms[snapshot.counts(terms).documents >= minimum]

    def accept(first: str, second: str) -> bool:
        return settings.pieces or not overlap_in_form(snapshot, first, second)

    judged, found, precision = [], {}, {}
    for done, (name, measure) in enumerate(MEASURES.items()):
        progress(f"Scoring {corpus}", done, len(MEASURES))
        weights = weights_for(snapshot, settings.weighted if name == WEIGHTED else False)
        pairs = [
            JudgedPair(corpus, name, label(one), label(other), -negated, frozenset((one, other)) in links)
            for negated, one, other, _ in best_pairs(
                snapshot, frequent, settings.top, weights, minimum, measure, accept
            )
        ]
        found[name], precision[name] = len(pairs), sum(pair.linked for pair in pairs) / max(len(pairs), 1)
        judged += pairs
    once, twice = weights_for(snapshot, settings.weighted)
    return CorpusResult(corpus, size, len(terms), (once, twice), found, precision), judged
