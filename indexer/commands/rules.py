"""The owner's rules, and synonyms: pin, block, alias, synonyms, and rules export and import."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from indexer.commands.exports import FileArgument, write_file
from indexer.options import DEFAULT_INDEX, IndexOption, JsonOption, Since, Until, Where, open_index
from indexer.output import count, print_json, print_line, print_table, say

if TYPE_CHECKING:
    from csm_search import Index

PANEL = "Synonyms and rules"
app = typer.Typer()
rules = typer.Typer(help="Keep all rules in a CSV file.")
app.add_typer(rules, name="rules", no_args_is_help=True, rich_help_panel=PANEL)

Undo = Annotated[bool, typer.Option("--undo", help="Withdraw it.")]
Listing = Annotated[bool, typer.Option("--list", help="List them all.")]


@app.command(rich_help_panel=PANEL)
def synonyms(
    terms: Annotated[list[str] | None, typer.Argument(metavar="[TERM [OTHER]]")] = None,
    add: Annotated[bool, typer.Option("--add", help="Make two terms synonyms.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Withdraw what --add made.")] = False,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Show a term's synonyms with their evidence. With no term, show all groups."""
    terms = terms or []
    if (add and undo) or len(terms) not in ((2,) if add or undo else (0, 1)):
        raise typer.BadParameter("give one term, or two with --add or --undo. Quote one that has spaces")
    with open_index(path, where=where, since=since, until=until) as index:
        if add or undo:
            if add:
                index.add_synonym(*terms)
                say(f"Made {' and '.join(terms)} synonyms.")
            else:
                _confirm(index.remove_synonym(*terms), "synonym rule", terms)
            _print_rules(index, ["synonym"], as_json, table=False)
        elif terms:
            found = index.synonyms(terms[0])
            rows = [(each.term, each.kind, each.documents, each.evidence) for each in found]
            _print_synonyms(found, ("term", "kind", "documents", "evidence"), rows, as_json)
        else:
            groups = index.synonym_groups()
            lines = [(", ".join(group.kinds), ", ".join(group.terms)) for group in groups]
            _print_synonyms(groups, ("kinds", "terms"), lines, as_json)


@app.command(rich_help_panel=PANEL)
def pin(
    terms: Annotated[list[str] | None, typer.Argument(metavar="[TERM OTHER]")] = None,
    undo: Undo = False,
    listing: Listing = False,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Always offer each of two terms for the other. With no terms, list the pins."""
    if (terms or undo) and (listing or len(terms or ()) != 2):
        raise typer.BadParameter("give two terms, and quote one that has spaces")
    with open_index(path) as index:
        if terms and undo:
            _confirm(index.unpin(*terms), "pin", terms)
        elif terms:
            index.pin(*terms)
            say(f"Pinned {' and '.join(terms)}.")
        _print_rules(index, ["pin"], as_json, table=not terms)


@app.command(rich_help_panel=PANEL)
def block(
    terms: Annotated[list[str] | None, typer.Argument(metavar="[TERM [OTHER]]")] = None,
    pattern: Annotated[bool, typer.Option("--pattern", help="Let * in the term stand for any text.")] = False,
    undo: Undo = False,
    listing: Listing = False,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Never offer a term, or one of two terms for the other. With no terms, list the blocks."""
    if (terms or undo) and (listing or not 1 <= len(terms or ()) <= (1 if pattern else 2)):
        raise typer.BadParameter("give one term or two, or one pattern, and quote one that has spaces")
    with open_index(path) as index:
        if terms and undo:
            _confirm(index.unblock_pattern(*terms) if pattern else index.unblock(*terms), "block", terms)
        elif terms:
            (index.block_pattern if pattern else index.block)(*terms)
            say(f"Blocked {'every term that matches ' * pattern}{' with '.join(terms)}.")
        _print_rules(index, ["block", "pattern"], as_json, table=not terms)


@app.command(rich_help_panel=PANEL)
def alias(
    terms: Annotated[list[str] | None, typer.Argument(metavar="[FROM TO]")] = None,
    undo: Undo = False,
    listing: Listing = False,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Read the first term as the second in queries, and never show it. With no terms, list the aliases."""
    if (terms or undo) and (listing or len(terms or ()) not in ((1, 2) if undo else (2,))):
        raise typer.BadParameter("give two terms, and quote one that has spaces")
    with open_index(path) as index:
        if terms and undo:
            _confirm(index.unalias(terms[0]), "alias", terms[:1])
        elif terms:
            index.alias(*terms)
            say(f"{' is now read as '.join(terms)}.")
        _print_rules(index, ["alias"], as_json, table=not terms)


@rules.command("export")
def export_rules(file: FileArgument, path: IndexOption = DEFAULT_INDEX, as_json: JsonOption = False) -> None:
    """Write every rule as a row of a CSV file."""
    with open_index(path) as index:
        write_file(file, index.export_rules, path, as_json, "rule")


@rules.command("import")
def import_rules(
    file: Annotated[Path, typer.Argument(help="A table with the columns action, term and other.")],
    add: Annotated[bool, typer.Option("--add", help="Keep the rules that the file lacks.")] = False,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Make the file's rules the index's. A bad row changes nothing."""
    with open_index(path) as index:
        changes = index.import_rules(file, add=add)
    if as_json:
        print_json(changes)
        return
    print_table((), (("removed", rule.action, rule.term, rule.other) for rule in changes.removed))
    added, removed = count(len(changes.added), "rule"), len(changes.removed)
    print_line(f"{added} added, {removed:,} removed, {changes.unchanged:,} unchanged")


def _confirm(withdrawn: bool, action: str, terms: list[str]) -> None:
    say(f"{'Withdrew the' if withdrawn else 'There is no'} {action} of {' and '.join(terms)}.")
    if not withdrawn:
        raise typer.Exit(1)


def _print_synonyms(
    result: object, headings: Sequence[str], rows: Sequence[Sequence[object]], as_json: bool
) -> None:
    if not rows:
        say("No synonyms.")
    if as_json:
        print_json(result)
    elif rows:
        print_table(headings, rows)


def _print_rules(index: "Index", actions: list[str], as_json: bool, table: bool) -> None:
    listed = [rule for rule in index.rules() if rule.action in actions]
    if as_json:
        print_json(listed)
    elif table and listed:
        alone = {"block": "(everywhere)", "pattern": "(pattern)"}
        print_table(("term", "other"), ((rule.term, rule.other or alone[rule.action]) for rule in listed))
    elif table:
        say(f"There are no {'aliases' if actions == ['alias'] else actions[0] + 's'}.")
