"""Compiled shaders, kept by their text, and the values of their uniforms."""

import re
import struct
import time
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

import moderngl

from ferment.geometry.grid import Box
from ferment.gl import calls
from ferment.gl.calls import raw
from ferment.gl.compute import GROUP
from ferment.gl.context import context, largest_viewport
from ferment.gl.device import device
from ferment.gl.queue import QUEUE
from ferment.gl.sources import Expanded, ShaderError, overrides_in_use

KEPT_PROGRAMS = 160
KEPT_IDLE_PROGRAMS = 16  # of those, from model texts that no world runs any more
MAX_AREAS = 4  # the length of `areas` in lib/areas.vert
WHOLE_VIEWPORT = {"areas": [Box(0, 0, 1, 1)] * MAX_AREAS, "target_size": (1, 1)}
before_compiling: list[Callable[[], None]] = []  # each is called, and may draw, before a stall

Cover = list[Box] | int  # the areas to draw, or how many rectangles the vertex shader finds for itself


class Program(ABC):
    def __init__(self, *sources: Expanded) -> None:
        self.path = sources[-1].origins[0][0]
        self.overrides = sources[-1].overrides
        self.compile_seconds = 0.0
        self.draws = 0
        try:
            with self._compiling():
                self.program = self._link(*(source.text for source in sources))
        except moderngl.Error as error:
            guilty = sources[0] if "vertex_shader" in str(error) else sources[-1]
            raise ShaderError(guilty.explain(str(error))) from None
        self._uniforms = {
            name: member
            for name in self.program
            if isinstance(member := self.program[name], moderngl.Uniform) and not name.startswith("launch_")
        }
        self._values: dict[str, Any] = {}  # what each uniform holds, as setting one is slow
        self._text = "".join(source.text for source in sources)
        self.unset: list[str] = []  # the uniforms that the last draw needed, and had no value for

    @abstractmethod
    def _link(self, *texts: str) -> moderngl.Program | moderngl.ComputeShader: ...

    @abstractmethod
    def _launch(self, framebuffer: moderngl.Framebuffer, values: Mapping[str, Any], cover: Cover) -> None: ...

    def draw(self, framebuffer: moderngl.Framebuffer, values: Mapping[str, Any], cover: Cover) -> None:
        began = time.perf_counter()
        # Many drivers finish compiling only at the first draw.
        with nullcontext() if self.draws else self._compiling():
            self._launch(framebuffer, values, cover)
        self.draws += 1
        if self.draws == 2:  # llvmpipe may compile it again, as the second draw may read another shape of texture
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
        self.program.release()


class FragmentProgram(Program):
    def _link(self, *texts: str) -> moderngl.Program:
        vertex, fragment = texts
        program = context().program(vertex_shader=vertex, fragment_shader=fragment)
        self.vertices = context().vertex_array(program, [])
        return program

    def _launch(self, framebuffer: moderngl.Framebuffer, values: Mapping[str, Any], cover: Cover) -> None:
        framebuffer.use()
        if isinstance(cover, int):
            self._draw_rectangles({"target_size": framebuffer.viewport[2:], **values}, cover)
        elif len(cover) == 1 and 0 < min(cover[0].size) <= max(cover[0].size) <= largest_viewport() // 2:
            self._draw_triangle(values, cover[0])
        else:
            areas = cover + [cover[0]] * (MAX_AREAS - len(cover))
            self._draw_rectangles({"target_size": framebuffer.viewport[2:], "areas": areas, **values}, len(cover))
        if device().flushes_each_draw:  # its threads then draw while the next call is made ready
            QUEUE.flush()

    def _draw_rectangles(self, values: Mapping[str, Any], count: int) -> None:
        self.set(values)
        self.vertices.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=count)

    def _draw_triangle(self, values: Mapping[str, Any], box: Box) -> None:
        """One, cut to the box. Where two meet, drivers shade whole blocks of texels twice."""
        self.set({**WHOLE_VIEWPORT, **values})
        gl = raw()
        gl.glViewport(box.x, box.y, 2 * box.width, 2 * box.height)
        gl.glScissor(*box)
        gl.glEnable(calls.SCISSOR_TEST)
        self.vertices.render(moderngl.TRIANGLE_STRIP, vertices=3)

    def release(self) -> None:
        self.vertices.release()
        super().release()


class ComputeProgram(Program):
    """Of a text from compute.py."""

    def _link(self, *texts: str) -> moderngl.ComputeShader:
        self._shader = context().compute_shader(*texts)
        return self._shader

    def _launch(self, framebuffer: moderngl.Framebuffer, values: Mapping[str, Any], cover: Cover) -> None:
        assert not isinstance(cover, int)
        self.set(values)
        layers: Any = framebuffer.color_attachments
        for unit, texture in enumerate(layers):
            texture.bind_to_image(unit, read=False)
        self._shader["launch_layer_count"] = len(layers)
        context().memory_barrier()  # stores to images are in no order with other work, before or after
        for box in cover:
            if not box.empty:
                self._shader["launch_area"] = box
                self._shader.run(-(-box.width // GROUP), -(-box.height // GROUP))
        context().memory_barrier()


# Keyed by text and shared by all worlds, so that opening another world compiles nothing.
_programs: OrderedDict[tuple[str | None, str], Program] = OrderedDict()


def already_compiled(vertex: Expanded | None, shader: Expanded) -> Program | None:
    return _programs.get((vertex.text if vertex else None, shader.text))


def _release_idle_programs() -> None:
    in_use = overrides_in_use()
    idle = [key for key, program in _programs.items() if not program.overrides <= in_use]
    for key in idle[:-KEPT_IDLE_PROGRAMS]:
        _programs.pop(key).release()


def compiled(vertex: Expanded | None, shader: Expanded) -> Program:
    """With no vertex shader, it is a compute shader."""
    key = vertex.text if vertex else None, shader.text
    if key not in _programs:
        _release_idle_programs()
        _programs[key] = FragmentProgram(vertex, shader) if vertex else ComputeProgram(shader)
        if len(_programs) > KEPT_PROGRAMS:
            _programs.popitem(last=False)[1].release()
    _programs.move_to_end(key)
    return _programs[key]
