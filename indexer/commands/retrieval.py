"""Commands that search: search, expand and similar."""

import sys
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated

import typer

from csm_search.scope import parse_filter
from indexer.options import (
    DEFAULT_INDEX,
    IndexOption,
    JsonOption,
    Since,
    Until,
    Where,
    as_usage_error,
    open_index,
)
from indexer.output import plain, print_json, print_line, print_table, say

if TYPE_CHECKING:
    from csm_search import Hit, Index, SearchSettings

app = typer.Typer()
PANEL = "Search"

_BROADER = 3
_SHOWN_TERMS = 8

Words = Annotated[list[str], typer.Argument(help="The query.")]
Limit = Annotated[int, typer.Option("--limit", "-n", min=0, help="How many to show.")]
Preset = Annotated[str, typer.Option(help="default, or recall to expand more boldly.")]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Override a setting, such as k1=0.9. Repeatable."),
]
Broader = Annotated[bool, typer.Option("--broader", help="Add broader terms too.")]


@app.command(rich_help_panel=PANEL)
def search(
    query: Words,
    limit: Limit = 10,
    expand: Annotated[
        bool, typer.Option("--expand", help="Add related terms. --preset and --broader imply it.")
    ] = False,
    preset: Annotated[str | None, typer.Option(help="default, or recall to expand more boldly.")] = None,
    broader: Broader = False,
    changes: Changes = None,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Find the best documents for a query, by BM25."""
    text, settings = " ".join(query), _settings(preset or "default", broader, changes)
    with open_index(path, where=where, since=since, until=until) as index:
        terms = index.expand(text, settings) if expand or preset or broader else ()
        hits = index.search(text, limit, expand=terms, snippets=True, settings=settings)
        _say_reading(index, text, "hits")
        if limit and not hits:
            say(f"No document matches {text!r}" if len(index) else "There is no document to search")
    if as_json:
        print_json(hits)
        return
    if added := [term.term for term in terms if not term.typed]:
        more = f" and {len(added) - _SHOWN_TERMS} more" * (len(added) > _SHOWN_TERMS)
        say(f"Also searched for: {', '.join(added[:_SHOWN_TERMS])}{more}")
    _print_hits(hits)


@app.command(rich_help_panel=PANEL)
def expand(
    query: Words,
    preset: Preset = "default",
    broader: Broader = False,
    changes: Changes = None,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Show the weighted terms that expansion adds to a query, and where each came from."""
    text, settings = " ".join(query), _settings(preset, broader, changes)
    with open_index(path, where=where, since=since, until=until) as index:
        terms = index.expand(text, settings)
        _say_reading(index, text, "terms")
        if not terms:
            say(f"Nothing to add to {text!r}" if index.search(text, 1) else f"No document matches {text!r}")
    if as_json:
        print_json(terms)
    elif terms:
        rows = [(t.term, t.weight, t.origin + ", typed" * t.typed, t.stands_for or "") for t in terms]
        print_table(("term", "weight", "origin", "stands for"), rows)


@app.command(rich_help_panel=PANEL)
def similar(
    document_id: Annotated[str, typer.Argument(metavar="ID", help="A document's id.")],
    limit: Limit = 5,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Find the documents most like one, and the terms that they share with it."""
    with as_usage_error():
        scope = parse_filter(where or (), since, until)
    with open_index(path) as index:
        hits = index.similar(document_id, limit, **scope)
    if limit and not hits:
        say(f"No document is like {document_id!r}")
    if as_json:
        print_json(hits)
    else:
        _print_hits(hits)


def parse_changes(changes: list[str] | None) -> dict[str, object]:
    """NAME=VALUE pairs. A value is a number, true, false, or two numbers with a comma."""
    parsed: dict[str, object] = {}
    for change in changes or ():
        name, _, written = change.partition("=")
        try:
            values = [_value(part.strip().lower()) for part in written.strip("[]() ").split(",")]
        except ValueError:
            raise typer.BadParameter(
                f"{change!r} is not NAME=VALUE with a number, true or false", param_hint="--set"
            ) from None
        parsed[name.strip().replace("-", "_")] = values[0] if len(values) == 1 else tuple(values)
    return parsed


def _value(written: str) -> object:
    if written in ("true", "false"):
        return written == "true"
    return int(written) if written.isdecimal() else float(written)


def _settings(preset: str, broader: bool, changes: list[str] | None) -> "SearchSettings":
    from csm_search.retrieval.settings import SearchSettings, overridden

    with as_usage_error():
        return overridden(
            SearchSettings.of(preset), ({"broader": _BROADER} if broader else {}) | parse_changes(changes)
        )


def _say_reading(index: "Index", text: str, what: str) -> None:
    if (reading := index.interpret(text)).changes:
        say(f"Showing {what} for {reading.text}")


def _print_hits(hits: "tuple[Hit, ...]") -> None:
    for place, hit in enumerate(hits, 1):
        print_line(f"{place}. {f'{hit.title}  ' if hit.title else ''}[{hit.id}]  {hit.score:.3f}")
        if hit.snippet:
            print("   " + _marked(hit))
        elif hit.shared:
            print_line("   " + ", ".join(hit.shared))


def _marked(hit: "Hit") -> str:
    """The snippet, with the matches in bold on a terminal."""
    cuts = [0, *(cut for mark in hit.marks for cut in mark), len(hit.snippet)]
    pieces = [plain(hit.snippet[start:end]) for start, end in pairwise(cuts)]
    if sys.stdout.isatty():
        pieces[1::2] = [typer.style(piece, bold=True) for piece in pieces[1::2]]
    return "".join(pieces)
