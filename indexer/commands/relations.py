"""Commands about related terms: related, why and pairs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import csm_search
from indexer.options import Commands, Filtered, Limit
from indexer.output import count, say, table

Raw = Annotated[bool, typer.Option("--raw", help="The paper's plain ranking, fragments and all.")]
MinDocuments = Annotated[
    int | None,
    typer.Option(min=1, help="The fewest shared documents. Default: 1 to 3, by the corpus's size."),
]


@dataclass(frozen=True)
class Weighting:
    binary: Annotated[bool, typer.Option("--binary", help="The binary measure, without TF weights.")] = False
    weights: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="ONCE TWICE", help="Fixed weights in place of the corpus's own."),
    ] = None

    @property
    def weighted(self) -> bool | tuple[float, float]:
        if self.binary and self.weights:
            raise typer.BadParameter("--binary and --weights exclude each other")
        return self.weights or not self.binary


def related(
    common: Filtered,
    weighting: Weighting,
    query: Annotated[list[str], typer.Argument(help="A word, a compound or several words.")],
    limit: Limit = 10,
    raw: Raw = False,
    direction: Annotated[
        Literal["specific", "general"] | None,
        typer.Option(help="Rank by S(query, term), which is specific, or by S(term, query)."),
    ] = None,
    language: Annotated[
        Literal["en", "ja"] | None, typer.Option(help="Only terms in this language's script.")
    ] = None,
    min_documents: MinDocuments = None,
    min_confidence: Annotated[
        float | None, typer.Option(min=0, max=1, help="Where the list ends. 0 shows every guess.")
    ] = None,
) -> None:
    """Show the terms most related to a query."""
    text = " ".join(query)
    choices: dict[str, Any] = {"language": language, "direction": direction, "min_documents": min_documents}
    with common.open() as index:
        if not raw and (understood := index.interpret(text)).changes:
            say(f"Showing terms for {understood.text}")
        ask = partial(index.related, text, limit, raw=raw, weighted=weighting.weighted, **choices)
        terms = ask(min_confidence=min_confidence)
        if hidden := len(ask(min_confidence=0)) - len(terms) if len(terms) < limit else 0:
            say(f"Hid {count(hidden, 'term')} with too little evidence. --min-confidence 0 shows them.")
        elif not terms and limit:
            say(f"No related terms: {_why_none(index, text)}.")
    rows = ((t.term, t.confidence, t.score, t.documents, "pinned" * t.pinned) for t in terms)
    common.show(terms, table(("term", "confidence", "score", "documents", ""), rows))


def _why_none(index: "csm_search.Index", query: str) -> str:
    if not len(index):
        return "the index is empty"
    if not csm_search.analyze(query):
        return "the query has no content word"
    if not (documents := index.why(query, query, passages=0).both):
        return f"no document holds {query!r}"
    if documents == len(index):
        return f"every document holds {query!r}"
    return f"{query!r} is in {count(documents, 'document')}, and no term stands out there"


def why(
    common: Filtered,
    weighting: Weighting,
    first: str,
    second: str,
    passages: Annotated[int, typer.Option(min=0, help="How many passages to quote.")] = 3,
) -> None:
    """Show the evidence for a pair: CSM both ways, counts of documents and sentences, and where they meet."""
    with common.open() as index:
        result = index.why(first, second, passages=passages, weighted=weighting.weighted)

    def lines() -> Iterator[str]:
        scores = [(f"S({first}, {second})", result.forward), (f"S({second}, {first})", result.backward)]
        yield from table((), [*scores, ("correlation over sentences", result.sentences.correlation)])
        for unit, counts in (("documents", result), ("sentences", result.sentences)):
            with_first = (f"with {first}", counts.both, counts.only_first)
            without_first = ("without", counts.only_second, counts.neither)
            yield from ("", *table((unit, f"with {second}", "without"), [with_first, without_first]))
        if result.rule:
            yield from ("", "This pair is pinned." if result.rule == "pin" else "This pair is blocked.")
        for passage in result.passages:
            text = passage.text
            for start, end in reversed(passage.marks):
                text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
            yield from ("", f"{passage.id}  {passage.title}", f"  {text}")

    common.show(result, lines())


def pairs(
    common: Filtered,
    weighting: Weighting,
    limit: Limit = 20,
    terms: Annotated[Path | None, typer.Option(metavar="FILE", help="Only these terms, one a line.")] = None,
    raw: Raw = False,
    min_documents: MinDocuments = None,
) -> None:
    """Show the corpus's strongest pairs, the including term first."""
    from csm_search.formats.lists.terms import read_terms

    listed, weighted = None if terms is None else read_terms(terms), weighting.weighted
    with common.open() as index:
        found = index.pairs(limit, terms=listed, weighted=weighted, raw=raw, min_documents=min_documents)
    if not found and limit:
        say("No pairs: no two terms share enough documents.")
    rows = ((p.including, p.included, p.score, p.documents, "pinned" * p.pinned) for p in found)
    common.show(found, table(("including", "included", "score", "documents", ""), rows))


COMMANDS: Commands = [related, why, pairs]
