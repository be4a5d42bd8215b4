"""Commands for the hierarchy: describe, broader, narrower, classify, tree and train."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from csm_search.documents import Changes, Problem
from csm_search.errors import CsmError
from indexer.options import Commands, Common, Filtered
from indexer.output import count, say, table

if TYPE_CHECKING:
    from csm_search import HierarchyTerm, Index, Tree

_MODELS = ("default", "frequency", "exponential", "syntax", "syntax-printed")


def known_model(name: str) -> str:
    if name not in _MODELS:
        raise typer.BadParameter(f"there is no model {name!r}. Choose from {', '.join(_MODELS)}")
    return name


Model = Annotated[str, typer.Option(callback=known_model, help=f"One of {', '.join(_MODELS)}.")]
Limit = Annotated[int, typer.Option("--limit", "-n", min=1, help="How many terms to show.")]
PAIRS = typer.Argument(metavar="PAIRS", help="A TSV, CSV or JSON Lines file: first, second, relation.")


def describe(
    common: Common,
    files: Annotated[list[Path], typer.Argument(help="Glossaries: JSON Lines, CSV or TSV.")],
    headword_field: Annotated[str, typer.Option(help="The field with the headword.")] = "headword",
    text_field: Annotated[str, typer.Option(help="The field with the description.")] = "text",
    remove: Annotated[bool, typer.Option("--remove", help="Remove what these files gave.")] = False,
) -> None:
    """Load glossaries. A file's descriptions replace those that it gave before."""
    from csm_search.formats.records.fields import MissingField
    from indexer.sources.names import GLOSSARY, forget_source, source_name

    if missing := [file for file in files if not remove and not file.exists()]:
        raise CsmError(f"{missing[0]}: no such file")
    done = []
    with common.open(create=not remove) as index, index.writing():
        for file in files:
            source = source_name(index, GLOSSARY, file)
            rows = () if remove else _glossary(file, headword_field, text_field)
            done.append(index.describe(rows, source=source))
            if remove:
                forget_source(index, source)
    total = Changes(
        added=sum(changes.added for changes in done),
        unchanged=sum(changes.unchanged for changes in done),
        removed=sum(changes.removed for changes in done),
        problems=tuple(problem for changes in done for problem in changes.problems),
    )
    for problem in total.problems:
        say(f"skipped: {problem}")
    if any(isinstance(problem, MissingField) for problem in total.problems):
        say("Name the fields with --headword-field and --text-field: 1 and 2 for a table with no header")
    unknown = [file for file, changes in zip(files, done, strict=True) if remove and not changes.removed]
    for file in unknown:
        say(f"{file}: the index has no descriptions from this file")
    added = count(total.added, "description")
    common.show(total, [f"Added {added}, {total.unchanged:,} unchanged, {total.removed:,} removed"])
    if total.problems or unknown:
        raise typer.Exit(1)


def _glossary(file: Path, headword_field: str, text_field: str) -> list[tuple[str, str] | Problem]:
    from csm_search.formats.lists.glossary import read_glossary
    from csm_search.hierarchy.reading.glossary import excess

    rows = [
        Problem(str(file), cause) if isinstance(row, tuple) and (cause := excess(*row)) else row
        for row in read_glossary(file, headword_field, text_field)
    ]
    # A failed export must not take away what the file gave before.
    return rows or [Problem(str(file), "no descriptions. To remove those that it gave, use --remove")]


def broader(common: Filtered, term: str, limit: Limit = 10, model: Model = "default") -> None:
    """Show the classes that a term belongs to."""
    with common.open() as index:
        _show_terms(common, index, index.broader(term, limit, model=model), f"broader than {term}")


def narrower(common: Filtered, term: str, limit: Limit = 10, model: Model = "default") -> None:
    """Show the kinds and members of a class."""
    with common.open() as index:
        _show_terms(common, index, index.narrower(term, limit, model=model), f"narrower than {term}")


def classify(common: Filtered, first: str, second: str, model: Model = "default") -> None:
    """Say whether FIRST is broader than SECOND, narrower, related or unrelated, and why."""
    with common.open() as index:
        result = index.classify(first, second, model=model)
        _explain_absence(index)
    joint = "than" if result.relation in ("broader", "narrower") else "to"
    lines = [f"{first} is {result.relation} {joint} {second} (confidence {result.confidence:.2f})"]
    for step in result.chain:
        text = step.text if len(step.text) <= 200 else f"{step.text[:200]}…"
        lines.append(f"  {step.headword}{f' → {step.leads_to}' if step.leads_to else ''}: {text}")
    common.show(result, lines)


def tree(
    common: Filtered,
    term: str,
    depth: Annotated[int, typer.Option(min=1, max=20, help="How many levels to show each way.")] = 2,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many branches a term gets.")] = 5,
    model: Model = "default",
) -> None:
    """Draw the terms above and below one."""
    with common.open() as index:
        root = index.tree(term, depth=depth, limit=limit, model=model)
        if not root.broader and not root.narrower:
            _explain_absence(index, f"No term is broader or narrower than {term}")
    common.show(root, [*reversed(list(_drawn(root.broader, "┌"))), root.term, *_drawn(root.narrower, "└")])


def train(
    common: Common,
    pairs: Annotated[Path | None, PAIRS] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the shipped coefficients.")] = False,
    model: Model = "default",
) -> None:
    """Fit a model to your own labelled pairs, and keep it in the index."""
    from csm_search.hierarchy.training import read_pairs

    if reset == (pairs is not None):
        raise typer.BadParameter("give either PAIRS or --reset")
    with common.open() as index:
        if pairs is None:
            result = {"model": model, "reset": index.untrain(model=model)}
            common.show(result, [f"The {model} model has its shipped coefficients"])
            return
        trained = index.train(read_pairs(pairs), model=model)
    if trained.accuracy < trained.previous_accuracy:
        say(f"The model was more accurate before. `train --reset --model {model}` restores the shipped one")
    lines = [
        f"Fitted the {model} model to {count(trained.pairs, 'pair')}, {trained.hierarchical:,} hierarchical",
        f"Accuracy {trained.accuracy:.3f} under cross-validation, {trained.previous_accuracy:.3f} before",
    ]
    common.show(trained, lines)


def _show_terms(common: Common, index: "Index", found: Sequence["HierarchyTerm"], wanted: str) -> None:
    if not found:
        _explain_absence(index, f"No term is {wanted}")
    common.show(found, table(("term", "score", "steps"), [(it.term, it.score, it.steps) for it in found]))


def _explain_absence(index: "Index", otherwise: str = "") -> None:
    if not index.stats().descriptions:
        say(
            "The index has no descriptions. Load a glossary with `describe FILE` (fields: headword, text), "
            "or `add` articles that define their subjects"
        )
    elif otherwise:
        say(otherwise)


def _drawn(nodes: Sequence["Tree"], corner: str, indent: str = "") -> Iterator[str]:
    for node in nodes:
        is_last = node is nodes[-1]
        yield f"{indent}{corner if is_last else '├'}── {node.term}"
        yield from _drawn(node.broader or node.narrower, corner, indent + ("    " if is_last else "│   "))


COMMANDS: Commands = [describe, broader, narrower, classify, tree, train]
