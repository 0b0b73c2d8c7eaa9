"""What the gallery shows: config/gallery/gallery.yaml, with a picture of each entry beside it."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from ferment.util.paths import data_folder

PICTURE_SIZE = 288, 180


class GalleryItem(NamedTuple):
    source: str  # a built-in name
    title: str
    line: str
    generation: int  # of its picture
    zoom: float | None = None  # of its picture; with None that shows all of the world

    @property
    def picture(self) -> Path:
        return data_folder("config") / "gallery" / f"{self.source}.png"


@cache
def gallery_items() -> dict[str, list[GalleryItem]]:
    """Return the gallery's items, by the title of their section."""
    sections = yaml.safe_load((data_folder("config") / "gallery" / "gallery.yaml").read_bytes())
    return {title: [GalleryItem(name, *rest) for name, rest in entries.items()] for title, entries in sections.items()}
