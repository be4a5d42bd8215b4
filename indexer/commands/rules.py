"""The owner's rules, and synonyms: pin, block, alias, synonyms, and rules export and import."""

from pathlib import Path
from typing import Annotated

import typer

import csm_search
from indexer.commands.sites import FileArgument, write_file
from indexer.options import Commands, Common, Filtered
from indexer.output import count, say, table

Undo = Annotated[bool, typer.Option("--undo", help="Withdraw it.")]
Listing = Annotated[bool, typer.Option("--list", help="List them all.")]


def synonyms(
    common: Filtered,
    terms: Annotated[list[str] | None, typer.Argument(metavar="[TERM [OTHER]]")] = None,
    add: Annotated[bool, typer.Option("--add", help="Make two terms synonyms.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Withdraw what --add made.")] = False,
) -> None:
    """Show a term's synonyms with their evidence. With no term, show all groups."""
    terms = terms or []
    if (add and undo) or len(terms) not in ((2,) if add or undo else (0, 1)):
        raise typer.BadParameter("give one term, or two with --add or --undo. Quote one that has spaces")
    with common.open() as index:
        if add:
            index.add_synonym(*terms)
            say(f"Made {' and '.join(terms)} synonyms.")
        elif undo:
            _confirm(index.remove_synonym(*terms), "synonym rule", terms)
        if add or undo:
            _show_rules(common, index, ["synonym"], as_table=False)
        elif terms:
            if not (found := index.synonyms(terms[0])):
                say("No synonyms.")
            rows = [(each.term, each.kind, each.documents, each.evidence) for each in found]
            common.show(found, table(("term", "kind", "documents", "evidence"), rows))
        else:
            if not (groups := index.synonym_groups()):
                say("No synonyms.")
            lines = [(", ".join(group.kinds), ", ".join(group.terms)) for group in groups]
            common.show(groups, table(("kinds", "terms"), lines))


def pin(
    common: Common,
    terms: Annotated[list[str] | None, typer.Argument(metavar="[TERM OTHER]")] = None,
    undo: Undo = False,
    listing: Listing = False,
) -> None:
    """Always offer each of two terms for the other. With no terms, list the pins."""
    if (terms or undo) and (listing or len(terms or ()) != 2):
        raise typer.BadParameter("give two terms, and quote one that has spaces")
    with common.open() as index:
        if terms and undo:
            _confirm(index.unpin(*terms), "pin", terms)
        elif terms:
            index.pin(*terms)
            say(f"Pinned {' and '.join(terms)}.")
        _show_rules(common, index, ["pin"], as_table=not terms)


def block(
    common: Common,
    terms: Annotated[list[str] | None, typer.Argument(metavar="[TERM [OTHER]]")] = None,
    pattern: Annotated[bool, typer.Option("--pattern", help="Let * in the term stand for any text.")] = False,
    undo: Undo = False,
    listing: Listing = False,
) -> None:
    """Never offer a term, or one of two terms for the other. With no terms, list the blocks."""
    if (terms or undo) and (listing or not 1 <= len(terms or ()) <= (1 if pattern else 2)):
        raise typer.BadParameter("give one term or two, or one pattern, and quote one that has spaces")
    with common.open() as index:
        if terms and undo:
            _confirm(index.unblock_pattern(*terms) if pattern else index.unblock(*terms), "block", terms)
        elif terms:
            (index.block_pattern if pattern else index.block)(*terms)
            say(f"Blocked {'every term that matches ' * pattern}{' with '.join(terms)}.")
        _show_rules(common, index, ["block", "pattern"], as_table=not terms)


def alias(
    common: Common,
    terms: Annotated[list[str] | None, typer.Argument(metavar="[FROM TO]")] = None,
    undo: Undo = False,
    listing: Listing = False,
) -> None:
    """Read the first term as the second in queries, and never show it. With no terms, list the aliases."""
    if (terms or undo) and (listing or len(terms or ()) not in ((1, 2) if undo else (2,))):
        raise typer.BadParameter("give two terms, and quote one that has spaces")
    with common.open() as index:
        if terms and undo:
            _confirm(index.unalias(terms[0]), "alias", terms[:1])
        elif terms:
            index.alias(*terms)
            say(f"{' is now read as '.join(terms)}.")
        _show_rules(common, index, ["alias"], as_table=not terms)


def export(common: Common, file: FileArgument) -> None:
    """Write every rule as a row of a CSV file."""
    with common.open() as index:
        write_file(common, file, index.export_rules, "rule")


def import_(
    common: Common,
    file: Annotated[Path, typer.Argument(help="A table with the columns action, term and other.")],
    add: Annotated[bool, typer.Option("--add", help="Keep the rules that the file lacks.")] = False,
) -> None:
    """Make the file's rules the index's. A bad row changes nothing."""
    with common.open() as index:
        changes = index.import_rules(file, add=add)
    lines = table((), (("removed", rule.action, rule.term, rule.other) for rule in changes.removed))
    added, removed = count(len(changes.added), "rule"), len(changes.removed)
    common.show(changes, [*lines, f"{added} added, {removed:,} removed, {changes.unchanged:,} unchanged"])


def _confirm(withdrawn: bool, action: str, terms: list[str]) -> None:
    say(f"{'Withdrew the' if withdrawn else 'There is no'} {action} of {' and '.join(terms)}.")
    if not withdrawn:
        raise typer.Exit(1)


def _show_rules(common: Common, index: "csm_search.Index", actions: list[str], *, as_table: bool) -> None:
    listed = [rule for rule in index.rules() if rule.action in actions]
    if as_table and not (listed or common.as_json):
        say(f"There are no {'aliases' if actions == ['alias'] else actions[0] + 's'}.")
    alone = {"block": "(everywhere)", "pattern": "(pattern)"}
    rows = ((rule.term, rule.other or alone[rule.action]) for rule in listed)
    common.show(listed, table(("term", "other"), rows) if as_table else ())


COMMANDS: Commands = [synonyms, pin, block, alias]
FILE_COMMANDS: Commands = [export, import_]
