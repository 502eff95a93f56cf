"""The entry point. Command modules import the core only when they run, so that `--help` is quick."""

import atexit
import gc
import io
import signal
import sys
import threading
from importlib import import_module
from typing import Annotated

import typer

from cerif_crosswalk.cli.console import say
from cerif_crosswalk.errors import CrosswalkError

# Each is a function, or a typer.Typer of subcommands, in a module of this package.
COMMANDS = {
    "convert": "run:convert",
    "run": "run:run",
    "check": "check:check",
    "rules": "rules:rules",
    "init": "init:init",
    "presets": "presets:presets",
    "preview": "preview:preview",
    "graph": "graph:graph",
    "examples": "resources:examples",
    "schema": "resources:schema",
    "runs": "runs:runs",
    "schedules": "runs:schedules",
    "replace": "replace:replace",
    "release": "recover:release",
    "resume": "recover:resume",
    "serve": "serve:serve",
    "validate": "validate:validate",
}

app = typer.Typer(
    name="crosswalk",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"cerif-crosswalk {version('cerif-crosswalk')}")
        raise typer.Exit


@app.callback()
def crosswalk(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Turn spreadsheets, exports, databases and APIs into valid CERIF, and deliver it.

    \b
    Examples:
      crosswalk convert outputs.xlsx --out return
      crosswalk init outputs.xlsx
      crosswalk run job.yaml --out return

    Exit codes: 0 complete; 1 failed or unconfirmed; 2 the call, a file or the input needs your attention; 3 held.
    """


for _name, _target in COMMANDS.items():
    _module, _attribute = _target.split(":")
    _command = getattr(import_module(f"{__package__}.{_module}"), _attribute)
    if isinstance(_command, typer.Typer):
        app.add_typer(_command, name=_name)
    else:
        app.command(_name)(_command)


def main() -> None:
    atexit.register(gc.freeze)  # Or an eighth of a small job goes on collecting modules that end with the process.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # A scheduler's stop tidies up as Ctrl-C does.
    try:
        app()
    except CrosswalkError as error:
        say(f"Error: {error}", colour="red", err=True)
        sys.exit(error.exit_code)
    except OSError as error:
        say(
            f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}", colour="red", err=True
        )
        sys.exit(2 if error.filename else 1)
