"""Compiled shaders, kept by their text, and the values of their uniforms."""

import re
import struct
import time
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from itertools import islice
from typing import Any
from weakref import WeakSet

import moderngl

from ferment.geometry.grid import Box
from ferment.gl import calls
from ferment.gl.calls import raw
from ferment.gl.commands.draws import Call, Draw, Packed, scissor, submit
from ferment.gl.commands.queue import QUEUE
from ferment.gl.context import context, largest_viewport
from ferment.gl.device import device
from ferment.gl.mask import Masked
from ferment.gl.shading.compute import GROUP
from ferment.gl.shading.sources import Expanded, ShaderError, overrides_in_use

KEPT_PROGRAMS = 160
KEPT_IDLE_PROGRAMS = 16  # of those, from model texts that no world runs any more
MAX_AREAS = 4  # the length of `areas` in lib/areas.vert
WHOLE_VIEWPORT = {"areas": [Box(0, 0, 1, 1)] * MAX_AREAS, "target_size": (1, 1)}
before_compiling: list[Callable[[], None]] = []  # each is called, and may draw, before a stall

MAX_GROUPS = 65535  # in a dispatch: all that OpenGL promises
LANES = 64  # invocations in a work group of a .comp file

Surface = moderngl.Framebuffer | Masked
Cover = list[Box] | int  # the areas to draw, or how many rectangles the vertex shader finds for itself


class Program(ABC):
    fresh_draws = 0  # of all programs so far, not counting replays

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
        self._text = "".join(source.text for source in sources)
        set_by_calls = {"launch_area", *re.findall(r"uniform uimage2D (\w+)", self._text)}
        self._uniforms = {
            name: member
            for name in self.program
            if isinstance(member := self.program[name], moderngl.Uniform) and name not in set_by_calls
        }
        self._held: Packed = dict.fromkeys(self._uniforms)  # as writing one is slow
        self._last_packed: dict[str, tuple[Any, bytes]] = {}  # of each uniform, as most keep their values
        self._last_fixed: Packed | None = None
        self.replays: WeakSet[object] = WeakSet()  # that draw with it, and so keep it in the cache
        self.unset: list[str] = []  # the uniforms that the last draw needed, and had no value for

    @abstractmethod
    def _link(self, *texts: str) -> moderngl.Program | moderngl.ComputeShader: ...

    @abstractmethod
    def draw(self, surface: Surface, values: Mapping[str, Any], cover: Cover, work: float = 0) -> None:
        """Run it on each texel that is covered. `work` is as in Queue.work."""

    def _submit(self, values: Mapping[str, Any], calls: list[Call], resources: list[Any], work: float) -> None:
        """Make a draw of this program by these calls, once its uniforms and textures are set."""
        began = time.perf_counter()
        uniforms, textures = self._bind(values)
        binding: list[Call] = [(texture.use, (unit,)) for unit, texture in enumerate(textures)]
        # Many drivers finish compiling only at the first draw.
        with nullcontext() if self.draws else self._compiling():
            submit(Draw(binding + calls, [self.program, *textures, *resources], self, uniforms, work=work))
        self.draws += 1
        Program.fresh_draws += 1
        if self.draws == 2:  # llvmpipe may compile it again, as the second draw may read another shape of texture
            self._add_compile_time(time.perf_counter() - began)
        QUEUE.add_work(self, work)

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
        """Set the uniforms and textures, for a caller that draws by itself."""
        uniforms, textures = self._bind(values)
        for unit, texture in enumerate(textures):
            texture.use(unit)
        self.write_uniforms(uniforms, {})

    def write_uniforms(self, fixed: Packed, varying: Packed) -> None:
        """Between them these name every uniform. `fixed` must never change, as it is remembered."""
        if fixed != self._last_fixed:
            self._last_fixed = None
            self._write_changed(fixed)
            self._last_fixed = fixed
        if varying:
            self._write_changed(varying)

    def _write_changed(self, packed: Packed) -> None:
        held = self._held
        for name, data in packed.items():
            if data != held[name]:
                uniform = self._uniforms[name]
                held[name] = b""  # in case Ctrl-C comes between the next two
                # Worlds share programs, so one that has no value must undo another's.
                uniform.write(bytes(len(uniform.read())) if data is None else data)
                held[name] = data

    def pack(self, name: str, value: Any) -> bytes:
        """The bytes of a uniform's value, which may be bytes already."""
        uniform: Any = self._uniforms[name]
        try:
            if isinstance(value, bytes):
                data = value
            elif isinstance(value, list):  # an array, which the compiler may have shortened
                data = b"".join([_packed(uniform, each) for each in value[: uniform.array_length]])
            else:
                data = _packed(uniform, value)
            if len(data) == uniform.array_length * uniform.element_size:
                return data
        except (struct.error, TypeError):
            pass
        raise ShaderError(f'{self.path}: the uniform "{name}" cannot take the value {value}. Restore its type.')

    def _bind(self, values: Mapping[str, Any]) -> tuple[Packed, list[moderngl.Texture]]:
        """The bytes of each of the shader's uniforms, and the texture for each unit.

        The compiler drops unused uniforms, so other values are no error.
        """
        uniforms: Packed = {}
        textures: list[moderngl.Texture] = []
        self.unset = []
        for name in self._uniforms:
            value = values.get(name)
            if value is None:
                uniforms[name] = None
                if not re.search(rf"\buniform\b[^;]*\b{re.escape(name)}\s*(\[\w*\]\s*)?=", self._text):
                    self.unset.append(name)
                continue
            if isinstance(value, moderngl.Texture):
                textures.append(value)
                value = len(textures) - 1
            last = self._last_packed.get(name)
            if not last or value != last[0]:
                kept = value.copy() if isinstance(value, list) else value
                last = self._last_packed[name] = kept, self.pack(name, value)
            uniforms[name] = last[1]
        return uniforms, textures

    def release(self) -> None:
        self.program.release()


def _packed(uniform: Any, value: Any) -> bytes:
    return struct.pack(uniform.fmt, *value) if uniform.dimension > 1 else struct.pack(uniform.fmt, value)


class FragmentProgram(Program):
    def _link(self, *texts: str) -> moderngl.Program:
        vertex, fragment = texts
        program = context().program(vertex_shader=vertex, fragment_shader=fragment)
        self.vertices = context().vertex_array(program, [])
        return program

    def draw(self, surface: Surface, values: Mapping[str, Any], cover: Cover, work: float = 0) -> None:
        gl = context()
        framebuffer, test, depth = surface if isinstance(surface, Masked) else (surface, "", 0.5)
        covering, placing = self._covering(framebuffer, cover)
        steps: list[Call] = [(framebuffer.use, ()), *covering]
        if test:
            steps[1:1] = [(setattr, (gl, "depth_func", test)), (gl.enable_direct, (calls.DEPTH_TEST,))]
            steps.append((gl.disable_direct, (calls.DEPTH_TEST,)))
        if device().flushes_each_draw:  # its threads then draw while the next call is made ready
            steps.append((raw().glFlush, ()))
        self._submit({**placing, "mask_depth": depth, **values}, steps, [framebuffer], work)

    def _covering(self, framebuffer: moderngl.Framebuffer, cover: Cover) -> tuple[list[Call], Mapping[str, Any]]:
        """The calls that draw to a framebuffer that is in use, and the vertex shader's uniforms."""
        render = self.vertices.render
        viewport = framebuffer.viewport
        if isinstance(cover, int):
            return [(render, (moderngl.TRIANGLE_STRIP, 4, 0, cover))], {"target_size": viewport[2:]}
        box = cover[0]
        is_one = len(cover) == 1 and device().draws_one_triangle
        if not is_one or not 0 < min(box.size) <= max(box.size) <= largest_viewport() // 2:
            placing = {"target_size": viewport[2:], "areas": cover + [box] * (MAX_AREAS - len(cover))}
            return [(render, (moderngl.TRIANGLE_STRIP, 4, 0, len(cover)))], placing
        # One triangle, cut to the box.
        steps: list[Call] = [(raw().glViewport, (box.x, box.y, 2 * box.width, 2 * box.height))]
        if box != viewport or not framebuffer.glo:  # a texture's own edges cut it, but a window may have been resized
            steps += scissor(box)
        return [*steps, (render, (moderngl.TRIANGLE_STRIP, 3))], WHOLE_VIEWPORT

    def release(self) -> None:
        self.vertices.release()
        super().release()


class ComputeProgram(Program):
    def _link(self, *texts: str) -> moderngl.ComputeShader:
        self._shader = context().compute_shader(*texts)
        return self._shader

    def draw(self, surface: Surface, values: Mapping[str, Any], cover: Cover, work: float = 0) -> None:
        """For a text from compute.py."""
        assert not isinstance(cover, int) and not isinstance(surface, Masked)
        layers: Any = surface.color_attachments
        area: Any = self._shader["launch_area"]
        steps: list[Call] = []
        for box in cover:
            if not box.empty:
                steps.append((area.write, (struct.pack("4i", *box),)))
                steps.append((self._shader.run, (-(-box.width // GROUP), -(-box.height // GROUP))))
        self._launch({**values, "launch_layer_count": len(layers)}, steps, layers, (), work)

    def dispatch(self, invocations: int, bound: Sequence[Any], values: Mapping[str, Any], work: float) -> None:
        """For a .comp file. `bound` is as for `Shaders.dispatch`."""
        buffers = [each for each in bound if isinstance(each, moderngl.Buffer)]
        images = [each for each in bound if isinstance(each, moderngl.Texture)]
        groups = -(-invocations // LANES)
        assert groups <= MAX_GROUPS, "a driver may skip such a dispatch"
        self._launch(values, [(self._shader.run, (groups,))], images, buffers, work)

    def _launch(
        self,
        values: Mapping[str, Any],
        launches: list[Call],
        images: Sequence[moderngl.Texture],
        buffers: Sequence[moderngl.Buffer],
        work: float,
    ) -> None:
        steps: list[Call] = [(image.bind_to_image, (unit, False)) for unit, image in enumerate(images)]
        steps += [(buffer.bind_to_storage_buffer, (unit,)) for unit, buffer in enumerate(buffers)]
        barrier = context().memory_barrier, ()  # stores are in no order with other work, before or after
        self._submit(values, [*steps, barrier, *launches, barrier], [*images, *buffers], work)


# Keyed by text and shared by all worlds, so that opening another world compiles nothing.
_programs: OrderedDict[tuple[str | None, str], Program] = OrderedDict()


def already_compiled(vertex: Expanded | None, shader: Expanded) -> Program | None:
    return _programs.get((vertex.text if vertex else None, shader.text))


def _release_idle_programs() -> None:
    in_use = overrides_in_use()
    idle = [key for key, program in _programs.items() if not program.overrides <= in_use and not program.replays]
    for key in idle[:-KEPT_IDLE_PROGRAMS]:
        _programs.pop(key).release()


def compiled(vertex: Expanded | None, shader: Expanded) -> Program:
    """With no vertex shader, it is a compute shader."""
    key = vertex.text if vertex else None, shader.text
    if key not in _programs:
        _release_idle_programs()
        _programs[key] = FragmentProgram(vertex, shader) if vertex else ComputeProgram(shader)
        unused = (old for old, program in list(_programs.items()) if old != key and not program.replays)
        for old in islice(unused, max(0, len(_programs) - KEPT_PROGRAMS)):
            _programs.pop(old).release()
    _programs.move_to_end(key)
    return _programs[key]
