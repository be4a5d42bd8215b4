"""Gather the commands into one program, and turn failures into messages and exit codes."""

import io
import os
import sys
from collections.abc import Sequence

import typer

from csm_search.errors import CsmError
from indexer.commands import (
    documents,
    evaluation,
    exports,
    glossaries,
    hierarchy,
    relations,
    retrieval,
    rules,
    sites,
    upkeep,
)
from indexer.output import say


def application() -> typer.Typer:
    """The program with its commands, in the order that `--help` shows."""
    app = typer.Typer(
        help="Related terms and query expansion, learnt from a site's own Japanese or English articles.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in (
        documents,
        upkeep,
        relations,
        rules,
        glossaries,
        hierarchy,
        retrieval,
        evaluation,
        sites,
        exports,
    ):
        app.add_typer(module.app)
    return app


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
