"""The built-in examples. They are ordinary files in config/, known by their names."""

from functools import cache
from pathlib import Path

from ferment.formats.files import read_pattern
from ferment.models.cellwise.files import built_in_models
from ferment.util.paths import data_folder


@cache
def built_in(kind: str) -> dict[str, Path]:
    """Return the files of a folder of config/, such as "scenarios", by name."""
    return {path.stem: path for path in sorted((data_folder("config") / kind).glob("[!.]*.*"))}


def built_in_sources() -> dict[str, Path]:
    return built_in("patterns") | built_in_models() | built_in("scenarios")


@cache
def describe(path: Path) -> str:
    """A built-in pattern's first remark."""
    return next(line[3:] for line in read_pattern(path).comments if line.startswith("#C"))
