"""Commands that search: search, expand and similar."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import typer

import csm_search
from indexer.options import Commands, Common, Filtered, Limit, as_usage_error
from indexer.output import plain, print_json, print_lines, say, table

_BROADER = 3
_SHOWN_TERMS = 8

Words = Annotated[list[str], typer.Argument(help="The query.")]
Preset = Annotated[str | None, typer.Option(help="default, or recall to expand more boldly.")]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Override a setting, such as k1=0.9. Repeatable."),
]


@dataclass(frozen=True)
class Tuning:
    preset: Preset = None
    broader: Annotated[bool, typer.Option("--broader", help="Add broader terms too.")] = False
    changes: Changes = None

    def settings(self) -> "csm_search.SearchSettings":
        from csm_search.retrieval.settings import overridden

        changes = ({"broader": _BROADER} if self.broader else {}) | parse_changes(self.changes)
        with as_usage_error():
            return overridden(csm_search.SearchSettings.of(self.preset or "default"), changes)


def search(
    common: Filtered,
    tuning: Tuning,
    query: Words,
    limit: Limit = 10,
    expand: Annotated[
        bool, typer.Option("--expand", help="Add related terms. --preset and --broader imply it.")
    ] = False,
) -> None:
    """Find the best documents for a query, by BM25."""
    text, settings = " ".join(query), tuning.settings()
    with common.open() as index:
        terms = index.expand(text, settings) if expand or tuning.preset or tuning.broader else ()
        hits = index.search(text, limit, expand=terms, snippets=True, settings=settings)
        if (understood := index.interpret(text)).changes:
            say(f"Showing hits for {understood.text}")
        if limit and not hits:
            say(f"No document matches {text!r}" if len(index) else "There is no document to search")
    if not common.as_json and (added := [term.term for term in terms if not term.typed]):
        more = f" and {len(added) - _SHOWN_TERMS} more" * (len(added) > _SHOWN_TERMS)
        say(f"Also searched for: {', '.join(added[:_SHOWN_TERMS])}{more}")
    _show_hits(common, hits)


def expand(common: Filtered, tuning: Tuning, query: Words) -> None:
    """Show the weighted terms that expansion adds to a query, and where each came from."""
    text, settings = " ".join(query), tuning.settings()
    with common.open() as index:
        terms = index.expand(text, settings)
        if (understood := index.interpret(text)).changes:
            say(f"Showing terms for {understood.text}")
        if not terms:
            say(f"Nothing to add to {text!r}" if index.search(text, 1) else f"No document matches {text!r}")
    rows = [(t.term, t.weight, t.origin + ", typed" * t.typed, t.stands_for or "") for t in terms]
    common.show(terms, table(("term", "weight", "origin", "stands for"), rows))


def similar(
    common: Filtered,
    document_id: Annotated[str, typer.Argument(metavar="ID", help="A document's id.")],
    limit: Limit = 5,
) -> None:
    """Find the documents most like one, and the terms that they share with it."""
    # The filter chooses the hits. The document itself may lie outside it.
    scope = common.filter()
    with csm_search.Index(common.path) as index:
        hits = index.similar(document_id, limit, **scope)
    if limit and not hits:
        say(f"No document is like {document_id!r}")
    _show_hits(common, hits)


def parse_changes(changes: list[str] | None) -> dict[str, object]:
    """NAME=VALUE pairs. A value is a number, true, false, or two numbers with a comma."""
    parsed: dict[str, object] = {}
    for change in changes or ():
        name, _, written = change.partition("=")
        try:
            values = [_value(part.strip().lower()) for part in written.strip("[]() ").split(",")]
        except ValueError:
            cause = f"{change!r} is not NAME=VALUE with a number, true or false"
            raise typer.BadParameter(cause, param_hint="--set") from None
        parsed[name.strip().replace("-", "_")] = values[0] if len(values) == 1 else tuple(values)
    return parsed


def _value(written: str) -> object:
    if written in ("true", "false"):
        return written == "true"
    return int(written) if written.isdecimal() else float(written)


def _show_hits(common: Common, hits: Sequence["csm_search.Hit"]) -> None:
    if common.as_json:
        print_json(hits)
        return
    for place, hit in enumerate(hits, 1):
        print_lines([f"{place}. {f'{hit.title}  ' if hit.title else ''}[{hit.id}]  {hit.score:.3f}"])
        if hit.snippet or hit.shared:
            print("   " + (_marked(hit) or plain(", ".join(hit.shared))))


def _marked(hit: "csm_search.Hit") -> str:
    """The snippet, with the matches in bold on a terminal."""
    cuts = [0, *(cut for mark in hit.marks for cut in mark), len(hit.snippet)]
    pieces = [plain(hit.snippet[start:end]) for start, end in pairwise(cuts)]
    if sys.stdout.isatty():
        pieces[1::2] = [typer.style(piece, bold=True) for piece in pieces[1::2]]
    return "".join(pieces)


COMMANDS: Commands = [search, expand, similar]
