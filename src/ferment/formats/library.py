"""The built-in examples. They are ordinary files in config/, known by their names."""

from functools import cache
from pathlib import Path

from ferment.core.files import data_folder


@cache
def built_in(kind: str) -> dict[str, Path]:
    """`kind` is a folder of config/, such as "scenarios"."""
    return {path.stem: path for path in sorted((data_folder("config") / kind).glob("[!.]*.*"))}


def built_in_sources() -> dict[str, Path]:
    return built_in("patterns") | built_in("scenarios")
