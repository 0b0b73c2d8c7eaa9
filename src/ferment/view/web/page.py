"""A run as one HTML file that needs no network: an MP4 and a run's log, with the script that shows them."""

import base64
import html
import json
import re
from pathlib import Path
from string import Template

from ferment.util.errors import warn
from ferment.util.memory import amount
from ferment.view.web import web_text
from ferment.view.web.facts import Json

FILM_MARK = "$film"  # the film is streamed into this place, and never held whole
CHUNK = 3 << 20  # bytes. Base64 pads any length that three does not divide
MAX_FILM_BYTES = 256 << 20  # beyond which its text nears the longest that a browser can hold


def write_page(path: Path, scratch: Path, film: Path, size: tuple[int, int], fps: int, entries: list[Json]) -> None:
    """Write the page to `scratch`. Messages name `path`."""
    about = entries[0]["about"]
    run = json.dumps({"fps": fps, "entries": entries}, separators=(",", ":"), allow_nan=False)
    values = {
        "title": html.escape(about["title"]),
        "width": size[0],
        "height": size[1],
        "style": web_text("parts.css", "page.css"),
        "script": web_text("parts.js", "page.js"),
        "run": run.replace("<", "\\u003c"),  # so that no text can end the script element
    }
    head, tail = (Template(part).substitute(values) for part in web_text("page.html").split(FILM_MARK))
    with scratch.open("wb") as page, film.open("rb") as source:
        page.write(head.encode())
        while chunk := source.read(CHUNK):
            page.write(base64.b64encode(chunk))
        page.write(tail.encode())
    if (length := film.stat().st_size) > MAX_FILM_BYTES:
        warn(f"{path}: its film takes {amount(length)}, which browsers may not open. Use fewer pictures, or an .mp4.")


def film_of_page(path: Path) -> bytes:
    return base64.b64decode(_found(rb'src="data:video/mp4;base64,([^"]*)"', path))


def entries_of_page(path: Path) -> list[Json]:
    return json.loads(_found(rb'<script id="run" type="application/json">([^<]*)<', path))["entries"]


def _found(pattern: bytes, path: Path) -> bytes:
    match = re.search(pattern, path.read_bytes())
    assert match, "the page is one that write_page made, and its digest has been checked"
    return match[1]
