"""The `ferment` command."""

import difflib
import io
import sys
import warnings
from collections.abc import Callable
from typing import Annotated

import typer

from ferment.cli import bench, census, doctor, identify, info, new, shaders, sweep, verify, view
from ferment.cli.list import list_built_ins
from ferment.cli.run import command as run
from ferment.cli.terminal import show, silence, tell
from ferment.formats.library import built_in_sources
from ferment.gl.context import exclusive
from ferment.util.errors import FermentError, FermentWarning, suggest
from ferment.util.paths import as_path, is_file
from ferment.util.version import VERSION

COMMANDS: dict[str, Callable[..., None]] = {
    "view": view.view,
    "run": run.run,
    "verify": verify.verify,
    "sweep": sweep.sweep,
    "info": info.info,
    "identify": identify.identify,
    "census": census.census,
    "list": list_built_ins,
    "new": new.new,
    "shaders": shaders.shaders,
    "bench": bench.bench,
    "doctor": doctor.doctor,
}

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # with it, typer shows every flag as taking a <bool>
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
for _name, _command in COMMANDS.items():
    app.command(_name, short_help=f"{_command.__doc__}".partition(". ")[0].removesuffix(".") + ".")(_command)


@app.callback(invoke_without_command=True)
def _top(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """Cellular automata on the GPU. With no command, "ferment [SOURCE]" opens the window."""
    if version:
        show(f"ferment {VERSION}")
        raise typer.Exit


def _is_source(word: str) -> bool:
    """Return whether a first word is no mistyped command: it is an option, a file, or nearer to a built-in name."""
    nearest = difflib.get_close_matches(word.lower(), [*COMMANDS, *built_in_sources()], n=1)
    return word.startswith("-") or not nearest or nearest[0] not in COMMANDS or is_file(as_path(word))


@exclusive
def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, redirected output cannot hold every character
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    first = words[0] if words else ""
    if first not in (*COMMANDS, "-h", "--help", "--version"):
        words.insert(0, "view")
        if not _is_source(first) and (near := suggest(first, COMMANDS)).endswith("?"):
            tell(f"error: {first}: no such command, file or built-in name. {near}")
            sys.exit(2)
    with warnings.catch_warnings():
        warnings.simplefilter("default", FermentWarning)
        warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
        try:
            app(words, prog_name="ferment")
        except FermentError as error:
            tell(f"error: {error}")
            sys.exit(error.exit_status)
        except MemoryError:
            tell("error: this machine ran out of memory. Use a smaller size.")
            sys.exit(1)
        except OSError as error:  # such as from writing the help to a full disk
            place = f"{error.filename}: " if error.filename else ""
            tell(f"error: {place}{error.strerror or error}.")
            silence(sys.stdout)
            sys.exit(1)
