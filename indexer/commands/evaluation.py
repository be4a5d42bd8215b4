"""The `eval` commands: experiments that end in a table."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import csm_search
from indexer.commands.hierarchy import PAIRS, known_model
from indexer.commands.retrieval import Changes, Preset, parse_changes
from indexer.options import Commands, Common, Printing, as_usage_error
from indexer.output import count, say, table
from indexer.progress import progress_bar

if TYPE_CHECKING:
    from csm_search.evaluation import RelationsReport, RetrievalReport, Table

Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="DIR", help="Keep every result in this folder.")
]
Existing = Annotated[
    Path | None, typer.Option("--index", metavar="DIR", help="Use this index, in place of documents.")
]


@dataclass(frozen=True)
class Tabular(Printing):
    layout: Annotated[
        Literal["text", "markdown", "csv"], typer.Option("--format", help="How to print the table.")
    ] = "text"

    def show_table(self, summary: object, found: "Table") -> None:
        if self.layout == "text":
            self.show(summary, table(found.headings, found.rounded()))
        else:
            self.show(summary, (found.markdown() if self.layout == "markdown" else found.csv()).splitlines())


def retrieval(
    printing: Tabular,
    folder: Annotated[Path | None, typer.Argument(help="A BEIR or TREC collection.")] = None,
    documents: Annotated[
        list[Path] | None, typer.Option(help="A file or folder of documents. Repeatable.")
    ] = None,
    path: Existing = None,
    topics: Annotated[Path | None, typer.Option(help="The queries.")] = None,
    qrels: Annotated[Path | None, typer.Option(help="The judgments.")] = None,
    split: Annotated[str, typer.Option(help="Which qrels to use, if there are several.")] = "test",
    topic_fields: Annotated[str, typer.Option(help="The parts of a topic: title,desc,narr.")] = "title",
    glossary: Annotated[
        list[Path] | None, typer.Option(help="Descriptions for the hierarchy. Repeatable.")
    ] = None,
    systems: Annotated[str | None, typer.Option(help="Only these beside bm25: rm3,bo1,csm.")] = None,
    preset: Preset = None,
    changes: Changes = None,
    output: Output = None,
) -> None:
    """Compare BM25, RM3, Bo1 and CSM expansion on a test collection."""
    from csm_search import SearchSettings, evaluation
    from csm_search.evaluation.keeping import check_destination

    if (documents and path) or (folder is None and not ((documents or path) and topics and qrels)):
        raise typer.BadParameter(
            "give a collection's folder, or --topics, --qrels and either --documents or --index"
        )
    with as_usage_error():
        search = SearchSettings.of(preset or "default")
        settings = evaluation.ExperimentSettings(search).changed(parse_changes(changes))
    if output:
        check_destination(output)
    collection = evaluation.read_collection(
        folder,
        documents=documents or (),
        topics=topics,
        qrels=qrels,
        split=split,
        topic_fields=_names(topic_fields),
    )
    with csm_search.Index(path) if path else nullcontext() as index, _stages() as progress:
        report = evaluation.evaluate_retrieval(
            collection,
            settings=settings,
            systems=None if systems is None else _names(systems),
            glossaries=glossary or (),
            index=index,
            progress=progress,
        )
    summary = report.summary
    say(f"{summary.collection}: {count(summary.documents, 'document')}, judged queries: {summary.queries:,}")
    _note("Queries without judgments, left out", summary.unjudged_queries)
    _note("Judged queries without a topic, left out", summary.queries_without_topic)
    _note("Judged documents not in the corpus, counted as not found", summary.missing_documents)
    _note("Queries without hits, counted as 0", [q for q, a in report.runs["bm25"].items() if not a.ids])
    if not summary.descriptions and "hierarchy-only" in report.runs:
        say("The collection describes no terms, so the hierarchy adds nothing. Give it a --glossary")
    _finish(printing, report, output)
    say(
        f"helped, hurt: AP changes by over {settings.margin:.0%} against bm25. "
        "p: two-sided paired t-test on AP, Holm-corrected"
    )


def relations(
    printing: Tabular,
    corpora: Annotated[list[Path], typer.Argument(help="Each a file or a folder of documents.")],
    thesaurus: Annotated[Path, typer.Option(help="A table of linked terms: first, second.")],
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Override top, min_documents, weighted or pieces."),
    ] = None,
    output: Output = None,
) -> None:
    """Count how many of each measure's top pairs a thesaurus links."""
    from csm_search import evaluation
    from csm_search.evaluation.keeping import check_destination
    from csm_search.retrieval.settings import overridden

    with as_usage_error():
        settings = overridden(evaluation.RelationsSettings(), parse_changes(changes))
    if output:
        check_destination(output)
    with _stages() as progress:
        report = evaluation.evaluate_relations(corpora, thesaurus, settings=settings, progress=progress)
    for corpus in report.summary.corpora:
        if (fewest := min(corpus.pairs.values())) < settings.top:
            say(f"{corpus.corpus} has only {count(fewest, 'pair')}: precision is over those")
    _finish(printing, report, output)
    test = report.summary.sign_test
    say(
        f"Weighted against binary CSM: won {test.wins}, lost {test.losses}, tied {test.ties}. "
        f"One-sided sign test: p = {test.p:.3g}"
    )


def terms(
    printing: Tabular,
    gold: Annotated[Path, typer.Option(help="A table of terms that belong together: first, second.")],
    corpus: Annotated[Path | None, typer.Argument(help="A file or a folder of documents.")] = None,
    path: Existing = None,
    changes: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="NAME=VALUE", help="Override queries, seed, min_documents or min_gold."
        ),
    ] = None,
) -> None:
    """Count how many of the first ten related terms a gold file joins to the query."""
    from csm_search.evaluation import TermsSettings, evaluate_terms
    from csm_search.evaluation.collection import corpus_files
    from csm_search.evaluation.relations import read_thesaurus
    from csm_search.evaluation.retrieval import temporary_index
    from csm_search.retrieval.settings import overridden

    if (corpus is None) == (path is None):
        raise typer.BadParameter("give either a corpus or --index")
    with as_usage_error():
        settings = overridden(TermsSettings(), parse_changes(changes))
    pairs, files = list(read_thesaurus(gold)), corpus_files(corpus) if corpus else []
    with (
        _stages() as progress,
        csm_search.Index(path) if path else temporary_index(files, (), progress, plain_counts=False) as index,
    ):
        report = evaluate_terms(index, pairs, settings)
    printing.show_table(report, report.table())


def hierarchy(
    common: Common,
    pairs: Annotated[Path, PAIRS],
    model: Annotated[list[str] | None, typer.Option(help="Only this model. Repeatable.")] = None,
    depth: Annotated[list[int] | None, typer.Option(min=1, help="A depth N; 1 to 5 by default.")] = None,
    dimensions: Annotated[list[int] | None, typer.Option(min=1, help="A W; 1 to 40 by default.")] = None,
    one_description: Annotated[bool, typer.Option(help="Repeat with one description a headword.")] = True,
    seed: Annotated[int, typer.Option(min=0, help="Decides the folds.")] = 0,
) -> None:
    """Cross-validate the hierarchy models on labelled pairs, with the index's descriptions."""
    from csm_search.evaluation.hierarchy import HierarchyScore, HierarchySettings, evaluate_hierarchy
    from csm_search.hierarchy.training import read_pairs

    usual = HierarchySettings()
    models = [known_model(name) for name in model or usual.models]
    settings = HierarchySettings(
        models, depth or usual.depths, dimensions or usual.dimensions, one_description, seed
    )
    with common.open() as index:
        scores = evaluate_hierarchy(index, read_pairs(pairs), settings)
    common.show(scores, table([field.name for field in fields(HierarchyScore)], map(astuple, scores)))


def _names(listed: str) -> list[str]:
    return listed.replace(",", " ").split()


def _note(what: str, ids: Sequence[str]) -> None:
    if ids:
        say(f"{what}: {len(ids):,} ({', '.join(ids[:5])}{', …' * (len(ids) > 5)})")


def _finish(printing: Tabular, report: "RetrievalReport | RelationsReport", output: Path | None) -> None:
    from csm_search.evaluation import save

    printing.show_table(report.summary, report.table())
    if output:
        save(report, output)
        say(f"Saved in {output}")


@contextmanager
def _stages() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each stage in turn. Without a terminal, a line as each begins."""
    bars: dict[str, Callable[[int, int], None]] = {}

    def report(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            stack.close()
            bars.clear()
            bars[stage] = stack.enter_context(progress_bar(stage))
            if not sys.stderr.isatty():
                say(f"{stage}…")
        bars[stage](done, total)

    with ExitStack() as stack:
        yield report


COMMANDS: Commands = [retrieval, relations, terms, hierarchy]
