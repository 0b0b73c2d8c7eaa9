"""A model's numpy twin: Python functions with the names of its GLSL ones."""

import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from ferment.models.cellwise.cyclic import cyclic_twin
from ferment.models.cellwise.shipped import twin_path
from ferment.util.errors import BadInput, printable
from ferment.util.text import read_file, tidy

MAX_FILE_BYTES = 1 << 20


class Twin:
    """A twin's Python file, which is run when this is made."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._module = ModuleType("twin")
        self._module.__file__ = str(path)
        source = tidy(read_file(path, MAX_FILE_BYTES), b"#.*").decode()
        with self._blaming():
            exec(compile(source, str(path), "exec", dont_inherit=True), vars(self._module))

    def has(self, name: str) -> bool:
        return callable(vars(self._module).get(name))

    def require(self, functions: Iterable[str], arguments: Iterable[str] = ("me",)) -> None:
        for name in functions:
            if not self.has(name):
                raise BadInput(f'{self.path}: the twin lacks the function "def {name}({", ".join(arguments)}, given)".')

    def call(self, name: str, given: Any, **arguments: Any) -> Any:
        """Call a function with the arguments that it has in GLSL, and then `given`."""
        self.require([name], arguments)
        with self._blaming():
            return vars(self._module)[name](*arguments.values(), given)

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        """Whatever goes wrong in the file is reported with its line."""
        try:
            yield
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            cause = str(error) if isinstance(error, BadInput) else f"{type(error).__name__}: {error}"
            if isinstance(error, SyntaxError) and error.filename == str(self.path):
                lines.append(error.lineno)
                cause = error.msg
            place = f"{self.path}, line {lines[-1]}" if lines else self.path
            raise BadInput(printable(f"{place}: {cause}")) from None


@lru_cache(32)
def built_in_twin(text: str) -> Twin | None:
    path = twin_path(text) or cyclic_twin(text)
    return Twin(path) if path else None
