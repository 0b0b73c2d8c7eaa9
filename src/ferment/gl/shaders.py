"""Compiles shaders, draws with them, and swaps in edited ones only when they compile."""

import struct
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any

import moderngl

from ferment.core.grid import Box
from ferment.gl.context import context
from ferment.gl.queue import QUEUE
from ferment.gl.sources import Expanded, ShaderError, Sources, check_folder, stamps

Defines = Mapping[str, object]
AREAS_SHADER = "lib/areas.vert"
MOST_AREAS = 4  # the length of `areas` in that shader
KEPT_PROGRAMS = 160

before_compiling: list[Callable[[], None]] = []  # each is called, and may draw, before a stall


class Program:
    def __init__(self, vertex: Expanded, fragment: Expanded) -> None:
        self._path = fragment.origins[0][0]
        self.compile_seconds = 0.0
        self.draws = 0
        try:
            with self._compiling():
                self.program = context().program(vertex_shader=vertex.text, fragment_shader=fragment.text)
        except moderngl.Error as error:
            guilty = vertex if "vertex_shader" in str(error) else fragment
            raise ShaderError(guilty.explain(str(error))) from None
        self.vertices = context().vertex_array(self.program, [])
        self._values: dict[str, Any] = {}  # what each uniform holds, as setting one is slow
        self._uniforms = {
            name: member for name in self.program if isinstance(member := self.program[name], moderngl.Uniform)
        }

    def draw(self, framebuffer: moderngl.Framebuffer, values: Mapping[str, Any], instances: int) -> None:
        # Many drivers finish compiling only at the first draw.
        with nullcontext() if self.draws else self._compiling():
            self.set(values)
            framebuffer.use()
            began = time.perf_counter()
            self.vertices.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=instances)
        self.draws += 1
        if self.draws == 2:  # llvmpipe may compile it again, as a relay's second draw reads another shape of texture
            self._add_compile_time(time.perf_counter() - began)

    @contextmanager
    def _compiling(self) -> Iterator[None]:
        for announce in before_compiling:
            announce()
        QUEUE.finish()
        began = time.perf_counter()
        yield
        QUEUE.finish()
        self._add_compile_time(time.perf_counter() - began)

    def _add_compile_time(self, seconds: float) -> None:
        self.compile_seconds += seconds
        QUEUE.compile_seconds += seconds

    def set(self, values: Mapping[str, Any]) -> None:
        """Set the uniforms that the shader has. The compiler drops unused ones, so others are no error."""
        units = 0
        for name, uniform in self._uniforms.items():
            value = values.get(name)
            if isinstance(value, moderngl.Texture):
                value.use(units)
                value, units = units, units + 1
            elif isinstance(value, list):  # the compiler may also have shortened an array
                value = value[0] if uniform.array_length == 1 else value[: uniform.array_length]
            if value is not None and value != self._values.get(name):
                try:
                    uniform.value = value
                    self._values[name] = value
                except (struct.error, TypeError, ValueError, AssertionError, moderngl.Error):
                    raise ShaderError(
                        f'{self._path}: the uniform "{name}" cannot take the value {value}. Restore its type.'
                    ) from None

    def release(self) -> None:
        self.vertices.release()
        self.program.release()


# Keyed by text and shared by all worlds, so that opening another world compiles nothing.
_programs: OrderedDict[tuple[str, str], Program] = OrderedDict()


def compiled(vertex: Expanded, fragment: Expanded) -> Program:
    key = vertex.text, fragment.text
    if key not in _programs:
        _programs[key] = Program(vertex, fragment)
        if len(_programs) > KEPT_PROGRAMS:
            _programs.popitem(last=False)[1].release()
    _programs.move_to_end(key)
    return _programs[key]


@lru_cache(maxsize=2)
def _expansions(contents: Hashable) -> dict[tuple[str, str], Expanded]:
    """Shared by worlds with the same files. For a small world, expanding them takes longer than a short run."""
    return {}


class Shaders:
    """The last set of shader files that compiled."""

    def __init__(self, folder: Path | None = None) -> None:
        if folder:
            check_folder(folder)
        self.folder = folder
        self._stamps = stamps(folder)
        self.sources = Sources(folder)
        self.revision = 0
        self.may_compile = True  # False asks engines to do without programs that would only be faster
        self._expanded = _expansions(self.sources.contents)
        self._last_use: dict[str, tuple[Defines, dict[str, Any]]] = {}
        if folder:
            self._compile_changes(Sources(), self.sources)

    def program(self, name: str, defines: Defines | None = None, vertex: str = AREAS_SHADER) -> Program:
        return compiled(self._expand(vertex, {}), self._expand(name, defines or {}))

    def compile_seconds(self, name: str, defines: Defines) -> float | None:
        """How long a program took to compile, or None if it is not yet ready to draw with."""
        program = _programs.get((self._expand(AREAS_SHADER, {}).text, self._expand(name, defines).text))
        return program.compile_seconds if program and program.draws else None

    def draw(
        self,
        name: str,
        framebuffer: moderngl.Framebuffer,
        areas: Box | Sequence[Box],
        uniforms: Mapping[str, Any],
        defines: Defines | None = None,
        cost: float = 1,
    ) -> None:
        """Run a fragment shader on each texel of up to four areas. `cost` is as for `bands`."""
        context()
        boxes = [areas] if isinstance(areas, Box) else list(areas)
        values = {"areas": boxes + boxes[:1] * (MOST_AREAS - len(boxes)), "target_size": framebuffer.viewport[2:]}
        values |= uniforms
        program = self.program(name, defines)
        program.draw(framebuffer, values, len(boxes))
        self._last_use[name] = defines or {}, values
        QUEUE.add_work(program, cost * sum(box.width * box.height for box in boxes))

    def reload(self) -> bool:
        """Take up saved files, and say whether there were any. On ShaderError the old set stays in use."""
        now = stamps(self.folder)
        if now == self._stamps:
            return False
        self._stamps = now
        if self.folder and not self.folder.is_dir():
            raise ShaderError(f"{self.folder}: the shader folder is gone.")
        edited = Sources(self.folder)
        self._compile_changes(self.sources, edited)
        self.sources = edited
        self._expanded = _expansions(edited.contents)
        self.revision += 1
        return True

    def _compile_changes(self, old: Sources, new: Sources) -> None:
        """Try every shader that an edit touches, used yet or not, so that none can fail later."""
        for name in (name for name in old.texts if name.endswith(".frag")):
            own_vertex = name.removesuffix(".frag") + ".vert"
            vertex = own_vertex if own_vertex in old.texts else AREAS_SHADER
            if all(old.expand(part).text == new.expand(part).text for part in (vertex, name)):
                continue
            defines, values = self._last_use.get(name, ({}, {}))
            plain = {key: value for key, value in values.items() if not isinstance(value, moderngl.Texture)}
            compiled(new.expand(vertex), new.expand(name, defines)).set(plain)
            for variant in new.variants(name):
                compiled(new.expand(vertex), new.expand(name, variant))

    def _expand(self, name: str, defines: Defines) -> Expanded:
        key = name, repr(defines)
        if key not in self._expanded:
            if len(self._expanded) > 2 * KEPT_PROGRAMS:
                self._expanded.clear()
            self._expanded[key] = self.sources.expand(name, defines)
        return self._expanded[key]
