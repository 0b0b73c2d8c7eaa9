"""Compiled shaders, kept by their text, and the values of their uniforms."""

import re
import struct
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

import moderngl

from ferment.core.grid import Box
from ferment.gl import calls
from ferment.gl.calls import raw
from ferment.gl.context import context, is_software
from ferment.gl.queue import QUEUE
from ferment.gl.sources import Expanded, ShaderError

KEPT_PROGRAMS = 160
before_compiling: list[Callable[[], None]] = []  # each is called, and may draw, before a stall


class Program:
    def __init__(self, vertex: Expanded, fragment: Expanded) -> None:
        self.path = fragment.origins[0][0]
        self.compile_seconds = 0.0
        self.draws = 0
        try:
            with self._compiling():
                self.program = context().program(vertex_shader=vertex.text, fragment_shader=fragment.text)
        except moderngl.Error as error:
            guilty = vertex if "vertex_shader" in str(error) else fragment
            raise ShaderError(guilty.explain(str(error))) from None
        self.vertices = context().vertex_array(self.program, [])
        self._uniforms = {
            name: member for name in self.program if isinstance(member := self.program[name], moderngl.Uniform)
        }
        self._values: dict[str, Any] = {}  # what each uniform holds, as setting one is slow
        self._text = vertex.text + fragment.text
        self.unset: list[str] = []  # the uniforms that the last draw needed, and had no value for

    def draw(self, framebuffer: moderngl.Framebuffer, values: Mapping[str, Any], cover: int | Box) -> None:
        """`cover` is how many rectangles the vertex shader makes, or a box to which its one rectangle is fitted."""
        # Many drivers finish compiling only at the first draw.
        with nullcontext() if self.draws else self._compiling():
            self.set(values)
            framebuffer.use()
            began = time.perf_counter()
            if isinstance(cover, Box):
                self._cover(cover)
            else:
                self.vertices.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=cover)
        if is_software():  # its threads then draw while the next call is made ready. A card would only be slowed.
            QUEUE.flush()
        self.draws += 1
        if self.draws == 2:  # llvmpipe may compile it again, as a relay's second draw reads another shape of texture
            self._add_compile_time(time.perf_counter() - began)

    def _cover(self, box: Box) -> None:
        """With one triangle, cut to the box. Where two meet, drivers shade whole blocks of texels twice."""
        gl = raw()
        gl.glViewport(box.x, box.y, 2 * box.width, 2 * box.height)
        gl.glScissor(*box)
        gl.glEnable(calls.SCISSOR_TEST)
        self.vertices.render(moderngl.TRIANGLE_STRIP, vertices=3)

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
        """Set the uniforms that the shader has. The compiler drops unused ones, so other values are no error."""
        units = 0
        self.unset = []
        for name, uniform in self._uniforms.items():
            value = values.get(name)
            if value is None:
                self._do_without(name, uniform)
                continue
            if isinstance(value, moderngl.Texture):
                value.use(units)
                value = units
                units += 1
            elif isinstance(value, list):  # the compiler may also have shortened an array
                value = value[0] if uniform.array_length == 1 else value[: uniform.array_length]
            if value != self._values.get(name):
                try:
                    uniform.value = value
                except (struct.error, TypeError, ValueError, AssertionError, moderngl.Error):
                    raise ShaderError(
                        f'{self.path}: the uniform "{name}" cannot take the value {value}. Restore its type.'
                    ) from None
                self._values[name] = value

    def _do_without(self, name: str, uniform: moderngl.Uniform) -> None:
        if self._values.pop(name, None) is not None:  # worlds share programs, and this was another's value
            uniform.write(bytes(len(uniform.read())))
        has_own_value = re.search(rf"\buniform\b[^;]*\b{re.escape(name)}\s*(\[\w*\]\s*)?=", self._text)
        if not has_own_value:
            self.unset.append(name)

    def release(self) -> None:
        self.vertices.release()
        self.program.release()


# Keyed by text and shared by all worlds, so that opening another world compiles nothing.
_programs: OrderedDict[tuple[str, str], Program] = OrderedDict()


def already_compiled(vertex: Expanded, fragment: Expanded) -> Program | None:
    return _programs.get((vertex.text, fragment.text))


def compiled(vertex: Expanded, fragment: Expanded) -> Program:
    key = vertex.text, fragment.text
    if key not in _programs:
        _programs[key] = Program(vertex, fragment)
        if len(_programs) > KEPT_PROGRAMS:
            _programs.popitem(last=False)[1].release()
    _programs.move_to_end(key)
    return _programs[key]
