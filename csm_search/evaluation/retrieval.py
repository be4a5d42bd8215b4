"""Compare BM25 with several kinds of expansion on a test collection."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from csm_search.documents import Document, Problem
from csm_search.errors import InputError, needs_extra
from csm_search.evaluation.collection import Collection, Location, examples, read_collection, read_corpus
from csm_search.evaluation.runs import Answer, measure_names, run
from csm_search.evaluation.significance import holm, paired_t_test
from csm_search.evaluation.systems import BASELINE, Expander, ExperimentSettings, systems_for
from csm_search.evaluation.tables import Table
from csm_search.formats.lists.glossary import read_glossary
from csm_search.index import Index
from csm_search.retrieval.settings import SearchSettings

Progress = Callable[[str, int, int], None]
"""Called with the stage, how much of it is done, and the total or 0."""


@dataclass(frozen=True, slots=True)
class Row:
    """One system's means over the judged queries. From `gain` on, it is compared with BM25."""

    system: str
    map: float
    ndcg_10: float
    p_10: float
    recall: float
    without_hits: int
    gain: float | None
    """The relative change in MAP."""
    helped: int | None
    hurt: int | None
    p: float | None
    """Of the two-sided paired t-test on average precision, Holm-corrected over the table's comparisons."""


@dataclass(frozen=True, slots=True)
class Summary:
    collection: str
    documents: int
    descriptions: int
    queries: int
    """Those with judgments, over which the means are taken."""
    unjudged_queries: tuple[str, ...]
    queries_without_topic: tuple[str, ...]
    missing_documents: tuple[str, ...]
    """Judged, but not in the corpus. A relevant one counts as not found."""
    rows: tuple[Row, ...]


@dataclass(frozen=True, slots=True)
class RetrievalReport:
    summary: Summary
    settings: ExperimentSettings
    own: dict[str, Expander | SearchSettings]
    collection: Collection = field(repr=False)
    runs: dict[str, dict[str, Answer]] = field(repr=False)
    """By system, then query id."""

    def __getitem__(self, system: str) -> Row:
        return {row.system: row for row in self.summary.rows}[system]

    def table(self) -> Table:
        _, *measures = measure_names(self.settings.depth)
        return Table(
            ("system", "MAP", *measures, "gain", "helped", "hurt", "p"),
            ("", ".4f", ".4f", ".4f", ".4f", "+.1%", "d", "d", ".2g"),
            tuple(
                (r.system, r.map, r.ndcg_10, r.p_10, r.recall, r.gain, r.helped, r.hurt, r.p)
                for r in self.summary.rows
            ),
        )


def evaluate_retrieval(
    collection: Collection | Location,
    *,
    settings: ExperimentSettings | None = None,
    systems: Iterable[str] | None = None,
    own: Mapping[str, Expander | SearchSettings] | None = None,
    glossaries: Sequence[Location] = (),
    index: Index | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> RetrievalReport:
    """Compare the systems, on a temporary index unless an `index` holds the collection already."""
    with needs_extra("eval"):
        import ir_measures  # noqa: F401
    if index is not None and glossaries:
        raise InputError("an index that is given stays as it is: add the glossaries to it with `describe`")
    data = collection if isinstance(collection, Collection) else read_collection(collection)
    if index is None and not data.files:
        raise InputError(
            f"found no documents for {data.name}. Name them with --documents, or give an --index"
        )
    chosen, own = settings or ExperimentSettings(), dict(own or {})
    compared = systems_for(chosen, systems, own)
    judged = [topic for topic in data.topics if topic in data.judgments]
    with temporary_index(data.files, glossaries, progress) if index is None else nullcontext(index) as held:
        missing = _missing_documents(held, data, judged)
        steps = count(1)

        def step() -> None:
            progress("Searching", next(steps), len(compared) * len(judged))

        topics = {topic: data.topics[topic] for topic in judged}
        runs = {
            name: run(held, system, topics, data.judgments, chosen.depth, step)
            for name, system in compared.items()
        }
        stats = held.stats()
    summary = Summary(
        data.name,
        stats.documents,
        stats.descriptions,
        len(judged),
        tuple(topic for topic in data.topics if topic not in data.judgments),
        tuple(topic for topic in data.judgments if topic not in data.topics),
        missing,
        _rows(runs, chosen),
    )
    return RetrievalReport(summary, chosen, own, data, runs)


@contextmanager
def temporary_index(
    files: Sequence[Path], glossaries: Sequence[Location], progress: Progress, plain_counts: bool = True
) -> Iterator[Index]:
    """By default repeated text counts in every document, as in the papers."""
    with TemporaryDirectory(prefix="csm-eval-") as folder, Index(Path(folder, "index"), create=True) as index:
        index.set_plain_counts(plain_counts)
        index.add(_counted(read_corpus(files), progress))
        for glossary in glossaries:
            index.describe(_descriptions(Path(glossary)))
        yield index


def _counted(documents: Iterable[Document], progress: Progress) -> Iterator[Document]:
    for number, document in enumerate(documents, 1):
        progress("Indexing", number, 0)
        yield document


def _descriptions(path: Path) -> Iterator[tuple[str, str]]:
    for item in read_glossary(path):
        if isinstance(item, Problem):
            raise InputError(str(item))
        yield item


def _missing_documents(index: Index, data: Collection, judged: list[str]) -> tuple[str, ...]:
    grades = [pair for topic in judged for pair in data.judgments[topic].items()]
    relevant = {document for document, grade in grades if grade > 0}
    if not relevant:
        raise InputError("the qrels judge no document relevant to any topic")
    named = sorted({document for document, _ in grades})
    missing = index.read(lambda snapshot: tuple(name for name in named if snapshot.number(name) is None))
    if relevant.issubset(missing):
        raise InputError(
            "no relevant document of the qrels is in the corpus. "
            f"The qrels have {examples(relevant)}, and the corpus {examples(index.ids()) or 'no documents'}"
        )
    return missing


def _rows(runs: dict[str, dict[str, Answer]], settings: ExperimentSettings) -> tuple[Row, ...]:
    precisions = {name: [answer.figures["AP"] for answer in run.values()] for name, run in runs.items()}
    before = precisions.pop(BASELINE)
    p_values = holm([paired_t_test(after, before) for after in precisions.values()])
    rows = []
    for (name, answers), p in zip(runs.items(), [None, *p_values], strict=True):
        mean_ap, ndcg, precision, recall = (
            fmean(answer.figures[measure] for answer in answers.values())
            for measure in measure_names(settings.depth)
        )
        gain = helped = hurt = None
        if name != BASELINE:
            pairs = list(zip(before, precisions[name], strict=True))
            gain = mean_ap / fmean(before) - 1 if any(before) else None
            helped = sum(new > old * (1 + settings.margin) for old, new in pairs)
            hurt = sum(new < old * (1 - settings.margin) for old, new in pairs)
        empty = sum(not answer.ids for answer in answers.values())
        rows.append(Row(name, mean_ap, ndcg, precision, recall, empty, gain, helped, hurt, p))
    return tuple(rows)
