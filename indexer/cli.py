"""Gather the commands into one program, and turn failures into messages and exit codes.

The command modules import the library only when a command runs, so that `--help` loads no numpy.
"""

import io
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from inspect import Signature, signature
from typing import Any

import typer

from csm_search.errors import CsmError
from indexer.commands import documents, evaluation, hierarchy, relations, retrieval, rules, sites, upkeep
from indexer.output import say

# A function's name is its command's. The order is that of `--help`.
_PANELS = {
    "The index": documents.COMMANDS + upkeep.COMMANDS,
    "Related terms": relations.COMMANDS,
    "Synonyms and rules": rules.COMMANDS,
    "Hierarchy": hierarchy.COMMANDS,
    "Search": retrieval.COMMANDS,
    "Sites": sites.COMMANDS,
}
_GROUPS = [
    ("rules", "Synonyms and rules", rules.FILE_COMMANDS, "Keep all rules in a CSV file."),
    ("eval", "Search", evaluation.COMMANDS, "Run an experiment: retrieval, relations, terms or hierarchy."),
    ("export", "Sites", sites.EXPORTS, "Write out all terms with their related terms, or synonyms."),
]


def application() -> typer.Typer:
    app = typer.Typer(
        help="Related terms and query expansion, learnt from a site's own Japanese or English articles.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for panel, commands in _PANELS.items():
        for command in commands:
            app.command(command.__name__, rich_help_panel=panel)(_with_groups_spread(command))
    for name, panel, commands, summary in _GROUPS:
        group = typer.Typer(help=summary, no_args_is_help=True)
        app.add_typer(group, name=name, rich_help_panel=panel)
        for command in commands:
            group.command(command.__name__.rstrip("_"))(_with_groups_spread(command))
    return app


def _with_groups_spread(command: Callable[..., None]) -> Callable[..., None]:
    """Typer cannot share options between commands, so a dataclass parameter stands for its fields."""
    own = dict(signature(command).parameters)
    groups: dict[str, Any] = {name: it.annotation for name, it in own.items() if is_dataclass(it.annotation)}

    def run(**values: object) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in fields(group)})
        command(**values)

    for name, group in reversed(groups.items()):
        del own[name]
        own |= signature(group).parameters
    spread = Signature([parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in own.values()])
    run.__doc__, run.__signature__ = command.__doc__, spread  # type: ignore[attr-defined]
    return run


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit: 0 on success, 1 on failure, 2 on wrong usage, 130 on Ctrl-C."""
    # Idle BLAS threads spin for a quarter of a short command's processor time, and long ones use processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            application()(args=arguments, prog_name="csm-search")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # Python flushes once more at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (CsmError, OSError) as error:
        say(f"error: {error}")
        sys.exit(1)
