"""Commands for the hierarchy: broader, narrower, classify, tree and train."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from indexer.options import DEFAULT_INDEX, IndexOption, JsonOption, Since, Until, Where, open_index
from indexer.output import count, print_json, print_line, print_table, say

if TYPE_CHECKING:
    from csm_search import HierarchyTerm, Index, Tree

app = typer.Typer()
PANEL = "Hierarchy"
_MODELS = ("default", "frequency", "exponential", "syntax", "syntax-printed")


def _known_model(name: str) -> str:
    if name not in _MODELS:
        raise typer.BadParameter(f"there is no model {name!r}. Choose from {', '.join(_MODELS)}")
    return name


ModelOption = Annotated[
    str, typer.Option("--model", callback=_known_model, help=f"One of {', '.join(_MODELS)}.")
]
LimitOption = Annotated[int, typer.Option("--limit", "-n", min=1, help="How many terms to show.")]
_PAIRS = typer.Argument(metavar="PAIRS", help="A TSV, CSV or JSON Lines file: first, second, relation.")


@app.command(rich_help_panel=PANEL)
def broader(
    term: str,
    limit: LimitOption = 10,
    model: ModelOption = "default",
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Show the classes that a term belongs to."""
    with open_index(path, where=where, since=since, until=until) as index:
        _print_terms(index, index.broader(term, limit, model=model), f"broader than {term}", as_json)


@app.command(rich_help_panel=PANEL)
def narrower(
    term: str,
    limit: LimitOption = 10,
    model: ModelOption = "default",
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Show the kinds and members of a class."""
    with open_index(path, where=where, since=since, until=until) as index:
        _print_terms(index, index.narrower(term, limit, model=model), f"narrower than {term}", as_json)


@app.command(rich_help_panel=PANEL)
def classify(
    first: str,
    second: str,
    model: ModelOption = "default",
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Say whether FIRST is broader than SECOND, narrower, related or unrelated, and why."""
    with open_index(path, where=where, since=since, until=until) as index:
        result = index.classify(first, second, model=model)
        _explain_absence(index)
    if as_json:
        print_json(result)
        return
    joint = "than" if result.relation in ("broader", "narrower") else "to"
    print_line(f"{first} is {result.relation} {joint} {second} (confidence {result.confidence:.2f})")
    for step in result.chain:
        text = step.text if len(step.text) <= 200 else f"{step.text[:200]}…"
        print_line(f"  {step.headword}{f' → {step.leads_to}' if step.leads_to else ''}: {text}")


@app.command(rich_help_panel=PANEL)
def tree(
    term: str,
    depth: Annotated[int, typer.Option(min=1, max=20, help="How many levels to show each way.")] = 2,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many branches a term gets.")] = 5,
    model: ModelOption = "default",
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Draw the terms above and below one."""
    with open_index(path, where=where, since=since, until=until) as index:
        root = index.tree(term, depth=depth, limit=limit, model=model)
        if not root.broader and not root.narrower:
            _explain_absence(index, f"No term is broader or narrower than {term}")
    if as_json:
        print_json(root)
        return
    for line in [*reversed(list(_drawn(root.broader, "┌"))), root.term, *_drawn(root.narrower, "└")]:
        print_line(line)


@app.command(rich_help_panel=PANEL)
def train(
    pairs: Annotated[Path | None, _PAIRS] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the shipped coefficients.")] = False,
    model: ModelOption = "default",
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Fit a model to your own labelled pairs, and keep it in the index."""
    from csm_search.hierarchy.training import read_pairs

    if reset == (pairs is not None):
        raise typer.BadParameter("give either PAIRS or --reset")
    with open_index(path) as index:
        if pairs is None:
            was_trained = index.untrain(model=model)
            if as_json:
                print_json({"model": model, "reset": was_trained})
            else:
                print_line(f"The {model} model has its shipped coefficients")
            return
        trained = index.train(read_pairs(pairs), model=model)
    if trained.accuracy < trained.previous_accuracy:
        say(f"The model was more accurate before. `train --reset --model {model}` restores the shipped one")
    if as_json:
        print_json(trained)
        return
    print_line(
        f"Fitted the {model} model to {count(trained.pairs, 'pair')}, {trained.hierarchical:,} hierarchical"
    )
    print_line(
        f"Accuracy {trained.accuracy:.3f} under cross-validation, {trained.previous_accuracy:.3f} before"
    )


def eval_hierarchy(
    pairs: Annotated[Path, _PAIRS],
    model: Annotated[
        list[str] | None, typer.Option(help="A model to test; all by default. Repeatable.")
    ] = None,
    depth: Annotated[list[int] | None, typer.Option(min=1, help="A depth N; 1 to 5 by default.")] = None,
    dimensions: Annotated[list[int] | None, typer.Option(min=1, help="A W; 1 to 40 by default.")] = None,
    one_description: Annotated[bool, typer.Option(help="Repeat with one description a headword.")] = True,
    seed: Annotated[int, typer.Option(min=0, help="Decides the folds.")] = 0,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Cross-validate the hierarchy models on labelled pairs, with the index's descriptions."""
    from dataclasses import astuple, fields

    from csm_search.evaluation.hierarchy import HierarchyScore, HierarchySettings, evaluate_hierarchy
    from csm_search.hierarchy.training import read_pairs

    usual = HierarchySettings()
    models = [_known_model(name) for name in model or usual.models]
    settings = HierarchySettings(
        models, depth or usual.depths, dimensions or usual.dimensions, one_description, seed
    )
    with open_index(path) as index:
        scores = evaluate_hierarchy(index, read_pairs(pairs), settings)
    if as_json:
        print_json(scores)
    else:
        print_table([field.name for field in fields(HierarchyScore)], map(astuple, scores))


def _print_terms(index: "Index", found: Sequence["HierarchyTerm"], wanted: str, as_json: bool) -> None:
    if not found:
        _explain_absence(index, f"No term is {wanted}")
    if as_json:
        print_json(found)
    elif found:
        print_table(("term", "score", "steps"), [(term.term, term.score, term.steps) for term in found])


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
