"""SOURCE and the world options, declared once for every command that opens a world."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from ferment.core.document import as_integer
from ferment.core.world_spec import WorldSpec
from ferment.formats.documents.events import read_events_file
from ferment.sources import Options, final_setup, from_source, with_events
from ferment.util.errors import BadInput, quoted
from ferment.util.paths import as_path

Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]

RuleFolder = Annotated[
    str | None, typer.Option(metavar="DIR", help="Where .rule files are, if not beside the SOURCE.", show_default=False)
]


@dataclass(frozen=True)
class Request:
    """The world that a command line asks for."""

    source: str | None
    options: Options
    events: Path | None = None

    def spec(self) -> WorldSpec:
        spec = from_source(self.source, self.options)
        if self.events is None:
            return spec
        events, files = read_events_file(self.events, spec.model, final_setup(spec).parameters, spec.search_path)
        return replace(with_events(spec, events), files=(*spec.files, *files))


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


def _request(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="SOURCE",
            help="A file, a built-in name, an apgcode, or - for standard input. With none, a soup of Life.",
        ),
    ] = None,
    rule: Annotated[
        str | None, _option("RULE", "Such as B36/S23, HighLife, WireWorld or a .rule file.", "--rule")
    ] = None,
    size: Annotated[str | None, _option("WxH|N", "The grid's size in cells.")] = None,
    density: Annotated[str | None, _option("P", "The live share of a random soup, such as 0.37 or 37%.")] = None,
    seed: Annotated[int | None, _option("N", "The same seed gives the same world. With none, one is drawn.")] = None,
    topology: Annotated[
        str | None, _option("T", "torus, plane or open; for Life also klein, sphere, tube and more.")
    ] = None,
    engine: Annotated[str | None, _option("E", "gpu (the default) or reference.")] = None,
    assignments: Annotated[list[str] | None, _option("NAME=VALUE", "Set any parameter.", "--set")] = None,
    events: Annotated[str | None, _option("FILE", "Add the events in this file, as a scenario writes them.")] = None,
    shaders: Annotated[str | None, _option("DIR", "Use the shader copies in this folder.")] = None,
    rule_folder: RuleFolder = None,
    max_size: Annotated[
        int | None, _option("N", "Stop before an open world's cells span more. By default only memory limits it.")
    ] = None,
) -> Request:
    given = {name: value for name, value in locals().items() if name not in ("source", "assignments", "events")}
    for assignment in assignments or []:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise BadInput(f"--set {quoted(assignment)}: write it as NAME=VALUE.")
        if given.get(name) is not None:
            raise BadInput(f"--set {quoted(assignment)}: {name} is given twice.")
        given[name] = as_integer(value) if name in ("seed", "max_size") else value
    return Request(source, Options.parse(given), None if events is None else as_path(events))


def opens_a_world(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's first parameter, a Request, with SOURCE and the world options."""
    shared = inspect.signature(_request).parameters
    own = list(inspect.signature(command).parameters.values())[1:]

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        command(_request(**{name: arguments.pop(name) for name in shared}), **arguments)

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *shared.values())]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
