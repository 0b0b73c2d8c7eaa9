import json
from typing import Annotated, Any

import typer

from ferment.cli.options import Json
from ferment.cli.terminal import show_fields
from ferment.formats.files import read_pattern
from ferment.sources import find_file


def info(file: Annotated[str, typer.Argument(help="A pattern file.")], as_json: Json = False) -> None:
    """Describe a file without running it. Needs no OpenGL."""
    pattern = read_pattern(find_file(file))
    pattern.check()
    facts: dict[str, Any] = {
        "format": pattern.format,
        "width": pattern.box.width,
        "height": pattern.box.height,
        "population": pattern.population,
        "rule": pattern.rule,
        "generation": pattern.generation,
        "comments": [line[2:].strip() for line in pattern.comments],
    }
    if as_json:
        print(json.dumps(facts))
    else:
        show_fields({**facts, "comments": "\n".join(facts["comments"]) or None})
