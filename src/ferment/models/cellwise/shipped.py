"""Every text that a built-in model has had. Stored runs hold the text, and go on under it after an upgrade."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

import yaml

from ferment.util.paths import data_folder

_held: ContextVar[tuple[str, str]] = ContextVar("held", default=("", ""))  # a model's name and text


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def shipped_texts() -> dict[str, dict[str, str | None]]:
    """For each built-in model, the digests of its texts, each with the file name of its twin if it has one."""
    return yaml.safe_load((data_folder("config") / "models/shipped.yaml").read_text("utf-8"))


def twin_path(text: str) -> Path | None:
    """Ferment's own twin for a text that a built-in model has, or once had."""
    folder = data_folder("config") / "models"
    for texts in shipped_texts().values():
        if name := texts.get(text_digest(text)):
            return folder / name
    return next((path for path in folder.glob("*.py") if _is_text_of(path.with_suffix(".glsl"), text)), None)


@contextmanager
def under_stored_text(name: str, text: str) -> Iterator[None]:
    """Within the block, read the built-in model of this name as `text`, if it once had that text."""
    was_shipped = text_digest(text) in shipped_texts().get(name, {})
    token = _held.set((name, text) if was_shipped else ("", ""))
    try:
        yield
    finally:
        _held.reset(token)


def stored_text(name: str) -> str:
    """What `under_stored_text` has given this built-in model, or else nothing."""
    held_name, text = _held.get()
    return text if name == held_name else ""


def _is_text_of(path: Path, text: str) -> bool:
    return path.is_file() and path.read_text("utf-8") == text
