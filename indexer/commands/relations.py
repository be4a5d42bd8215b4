"""Commands about related terms: related, why and pairs."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from indexer.options import DEFAULT_INDEX, IndexOption, JsonOption, Since, Until, Where, open_index
from indexer.output import count, print_json, print_line, print_table, say

if TYPE_CHECKING:
    from csm_search import Index

app = typer.Typer()
PANEL = "Related terms"


class Language(StrEnum):
    EN = "en"
    JA = "ja"


class Direction(StrEnum):
    SPECIFIC = "specific"
    GENERAL = "general"


Limit = Annotated[int, typer.Option("--limit", "-n", min=0, help="How many to show.")]
Binary = Annotated[bool, typer.Option("--binary", help="Use the binary measure, without TF weights.")]
FixedWeights = Annotated[
    tuple[float, float] | None,
    typer.Option("--weights", metavar="ONCE TWICE", help="Fixed weights in place of the corpus's own."),
]
Raw = Annotated[bool, typer.Option("--raw", help="The paper's plain ranking, fragments and all.")]
MinDocuments = Annotated[
    int | None,
    typer.Option(min=1, help="The fewest shared documents. Default: 1 to 3, by the corpus's size."),
]


@app.command(rich_help_panel=PANEL)
def related(
    query: Annotated[list[str], typer.Argument(help="A word, a compound or several words.")],
    limit: Limit = 10,
    raw: Raw = False,
    direction: Annotated[
        Direction | None,
        typer.Option(help="Rank by S(query, term), which is specific, or by S(term, query)."),
    ] = None,
    language: Annotated[Language | None, typer.Option(help="Only terms in this language's script.")] = None,
    min_documents: MinDocuments = None,
    min_confidence: Annotated[
        float | None, typer.Option(min=0, max=1, help="Where the list ends. 0 shows every guess.")
    ] = None,
    binary: Binary = False,
    weights: FixedWeights = None,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Show the terms most related to a query."""
    text = " ".join(query)
    choices: dict[str, Any] = {"language": language, "direction": direction, "min_documents": min_documents}
    with open_index(path, where=where, since=since, until=until) as index:
        if not raw and (understood := index.interpret(text)).changes:
            say(f"Showing terms for {understood.text}")
        ask = partial(index.related, text, limit, raw=raw, weighted=_weighting(binary, weights), **choices)
        terms = ask(min_confidence=min_confidence)
        if hidden := len(ask(min_confidence=0)) - len(terms) if len(terms) < limit else 0:
            say(f"Hid {count(hidden, 'term')} with too little evidence. --min-confidence 0 shows them.")
        elif not terms and limit:
            say(f"No related terms: {_reason(index, text)}.")
    if as_json:
        print_json(terms)
    elif terms:
        rows = ((t.term, t.confidence, t.score, t.documents, "pinned" * t.pinned) for t in terms)
        print_table(("term", "confidence", "score", "documents", ""), rows)


@app.command(rich_help_panel=PANEL)
def why(
    first: str,
    second: str,
    passages: Annotated[int, typer.Option(min=0, help="How many passages to quote.")] = 3,
    binary: Binary = False,
    weights: FixedWeights = None,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Show the evidence for a pair: CSM both ways, counts of documents and sentences, and where they meet."""
    with open_index(path, where=where, since=since, until=until) as index:
        result = index.why(first, second, passages=passages, weighted=_weighting(binary, weights))
    if as_json:
        print_json(result)
        return
    print_table(
        (),
        [
            (f"S({first}, {second})", result.forward),
            (f"S({second}, {first})", result.backward),
            ("correlation over sentences", result.sentences.correlation),
        ],
    )
    for unit, counts in (("documents", result), ("sentences", result.sentences)):
        print_line()
        with_first = (f"with {first}", counts.both, counts.only_first)
        without_first = ("without", counts.only_second, counts.neither)
        print_table((unit, f"with {second}", "without"), [with_first, without_first])
    if result.rule:
        print_line()
        print_line("This pair is pinned." if result.rule == "pin" else "This pair is blocked.")
    for passage in result.passages:
        text = passage.text
        for start, end in reversed(passage.marks):
            text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
        print_line()
        print_line(f"{passage.id}  {passage.title}")
        print_line(f"  {text}")


@app.command(rich_help_panel=PANEL)
def pairs(
    limit: Limit = 20,
    terms: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Only these terms, one on each line.")
    ] = None,
    raw: Raw = False,
    min_documents: MinDocuments = None,
    binary: Binary = False,
    weights: FixedWeights = None,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Show the corpus's strongest pairs, the including term first."""
    from csm_search.formats.lists.terms import read_terms

    listed = None if terms is None else read_terms(terms)
    weighted = _weighting(binary, weights)
    with open_index(path, where=where, since=since, until=until) as index:
        found = index.pairs(limit, terms=listed, weighted=weighted, raw=raw, min_documents=min_documents)
    if not found and limit:
        say("No pairs: no two terms share enough documents.")
    if as_json:
        print_json(found)
    elif found:
        rows = ((p.including, p.included, p.score, p.documents, "pinned" * p.pinned) for p in found)
        print_table(("including", "included", "score", "documents", ""), rows)


def _weighting(binary: bool, weights: tuple[float, float] | None) -> bool | tuple[float, float]:
    if binary and weights:
        raise typer.BadParameter("--binary and --weights exclude each other")
    return weights or not binary


def _reason(index: "Index", query: str) -> str:
    from csm_search import analyze

    if not len(index):
        return "the index is empty"
    if not analyze(query):
        return "the query has no content word"
    if not (documents := index.why(query, query, passages=0).both):
        return f"no document holds {query!r}"
    if documents == len(index):
        return f"every document holds {query!r}"
    return f"{query!r} is in {count(documents, 'document')}, and no term stands out there"
