"""What the gallery shows: config/gallery/gallery.yaml, with a picture of each entry beside it."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from ferment.formats.library import built_in_sources
from ferment.util.paths import data_folder

PICTURE_SIZE = 288, 180
HIGHLIGHTS = "Highlights"
OPENING = 400  # characters


class GalleryItem(NamedTuple):
    source: str  # a built-in name
    title: str
    line: str
    generation: int  # of its picture
    zoom: float | None = None  # of its picture; with None that shows all of the world

    @property
    def picture(self) -> Path:
        return data_folder("config") / "gallery" / f"{self.source}.png"

    @property
    def keywords(self) -> str:
        """The start of its file, which says more of what it is."""
        return _opening(self.source)


@cache
def _opening(source: str) -> str:
    return built_in_sources()[source].read_text("utf-8")[:OPENING]


@cache
def gallery_items() -> dict[str, list[GalleryItem]]:
    """Return the gallery's items, by the title of their section. The first section is a pick from the others."""
    sections = yaml.safe_load((data_folder("config") / "gallery" / "gallery.yaml").read_bytes())
    highlights = sections.pop(HIGHLIGHTS)
    found = {title: [GalleryItem(name, *rest) for name, rest in entries.items()] for title, entries in sections.items()}
    by_source = {item.source: item for items in found.values() for item in items}
    return {HIGHLIGHTS: [by_source[source] for source in highlights]} | found


def matches(words: str, *texts: str) -> bool:
    said = " ".join(texts).casefold()
    return all(word in said for word in words.casefold().split())


def search_gallery(words: str) -> list[GalleryItem]:
    """Return the items that have all the words somewhere, those with them in their title first."""
    found = [
        item
        for section, items in gallery_items().items()
        for item in items
        if section != HIGHLIGHTS and matches(words, item.title, item.source, item.line, section, item.keywords)
    ]
    return sorted(found, key=lambda item: not matches(words, item.title))
