"""Draws with shaders by name, and swaps in edited ones only when they compile."""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import moderngl

from ferment.geometry.grid import Box, Size
from ferment.gl.batch.atlas import ONE_WORLD, Atlas
from ferment.gl.context import context, has_compute
from ferment.gl.launch import chosen_launch
from ferment.gl.mask import Masked
from ferment.gl.pieces import Pieces
from ferment.gl.shading.batched import HEAD, OwnUniforms, as_batched
from ferment.gl.shading.compute import as_compute
from ferment.gl.shading.programs import (
    KEPT_PROGRAMS,
    ComputeProgram,
    Cover,
    Program,
    Surface,
    already_compiled,
    compiled,
)
from ferment.gl.shading.sources import (
    Expanded,
    ShaderError,
    ShaderFiles,
    built_in_files,
    check_folder,
    list_files,
    overrides_in_use,
)
from ferment.util.errors import warn

Defines = Mapping[str, object]
Stages = tuple[Expanded | None, Expanded]  # as `compiled` takes them
AREAS_SHADER = "lib/areas.vert"
PIECES_SHADER = "lib/pieces.vert"
PIECE_INCLUDE = "lib/piece.glsl"  # a shader that includes it is drawn with PIECES_SHADER


@lru_cache(maxsize=2)
def _expansions(contents: Hashable) -> dict[Hashable, Stages]:
    """Shared by worlds with the same files. For a small world, expanding them takes longer than a short run."""
    return {}


def _vertex_shader_of(name: str, files: ShaderFiles) -> str:
    own = name.removesuffix(".frag") + ".vert"
    if own in files.texts:
        return own
    return PIECES_SHADER if PIECE_INCLUDE in files.texts[name] else AREAS_SHADER


class Shaders:
    """The last set of shader files that compiled."""

    def __init__(self, folder: Path | None = None) -> None:
        if folder:
            check_folder(folder)
        self.folder = folder
        self.sources = ShaderFiles(folder) if folder else built_in_files()
        self._listing = self.sources.listing
        self.revision = 0
        self.atlas = ONE_WORLD  # of every texture that it draws with
        self._own_uniforms: OwnUniforms = ()
        self.may_compile = True  # False asks engines to do without programs that would only be faster
        self._expanded = _expansions(self.sources.contents)
        self._last_use: dict[str, tuple[Defines, Mapping[str, Any]]] = {}
        self._reported: set[tuple[Program, str]] = set()
        if folder:
            self._compile_changes(built_in_files(), self.sources)

    @cached_property
    def launch(self) -> str:
        """Asked only at the first draw, as a world on the reference engine needs no OpenGL."""
        return chosen_launch(may_race=not self.folder)  # a user's copies may have names that GLSL 4.30 reserves

    @property
    def are_built_in(self) -> bool:
        """Whether the shaders that compute cells are unedited. Only then may an engine skip or replace their work."""
        return self.sources.are_as_shipped

    def for_batch(self, atlas: Atlas, own_uniforms: OwnUniforms) -> "Shaders":
        """Return these shaders as they draw all the worlds of an atlas. Those are never reloaded."""
        batched = copy(self)
        batched.atlas = atlas
        batched._own_uniforms = own_uniforms  # noqa: SLF001
        return batched

    def program(self, name: str, defines: Defines | None = None, vertex: str = AREAS_SHADER) -> Program:
        return compiled(*self._stages(name, defines or {}, vertex))

    def compile_seconds(self, name: str, defines: Defines) -> float | None:
        """How long a program took to compile, or None if it is not yet ready to draw with."""
        program = already_compiled(*self._stages(name, defines, AREAS_SHADER))
        return program.compile_seconds if program and program.draws else None

    def draw(
        self,
        name: str,
        framebuffer: Surface,
        areas: Box | Sequence[Box],
        uniforms: Mapping[str, Any],
        defines: Defines | None = None,
        cost: float = 1,
    ) -> None:
        """Run a fragment shader on each texel of up to four areas. `cost` is as for `bands`."""
        boxes = [areas] if isinstance(areas, Box) else list(areas)
        work = cost * sum(box.width * box.height for box in boxes)
        self._draw(name, AREAS_SHADER, framebuffer, boxes, uniforms, defines, work)

    def draw_pieces(
        self,
        name: str,
        framebuffer: Surface,
        pieces: Pieces,
        batch: range,
        uniforms: Mapping[str, Any],
        defines: Defines | None = None,
        cost: float = 1,
    ) -> None:
        """Run a fragment shader on each texel of some of the `pieces`, in their order."""
        values = {"pieces": pieces.texture, "first_piece": batch.start, **uniforms}
        self._draw(name, PIECES_SHADER, framebuffer, len(batch), values, defines, cost * pieces.texels_in(batch))

    def dispatch(
        self,
        name: str,
        invocations: int,
        bound: Sequence[moderngl.Buffer | moderngl.Texture],
        uniforms: Mapping[str, Any],
        defines: Defines | None = None,
        work: float = 0,
    ) -> None:
        """Run a .comp file in so many invocations, or a few more. It needs `has_compute`.

        The buffers in `bound` are its storage blocks and the textures its images, each in the order of their bindings.
        """
        context()
        program = self.program(name, defines)
        assert isinstance(program, ComputeProgram)
        program.dispatch(invocations, bound, uniforms, work)
        self._note_use(program, name, defines, uniforms)

    def _draw(
        self,
        name: str,
        vertex: str,
        framebuffer: Surface,
        cover: Cover,
        values: Mapping[str, Any],
        defines: Defines | None,
        work: float,
    ) -> None:
        context()
        program = self.program(name, defines, vertex)
        if self._own_uniforms:
            target = framebuffer.framebuffer if isinstance(framebuffer, Masked) else framebuffer
            share = 1 / self.atlas.columns, 1 / self.atlas.rows
            values = {**values, "batch_slot_size": self.atlas.slot_size(Size(*target.size)), "batch_slot_share": share}
        program.draw(framebuffer, values, cover, work)
        self._note_use(program, name, defines, values)

    def reload(self) -> bool:
        """Take up saved files, and say whether there were any. On ShaderError the old set stays in use."""
        now = list_files(self.folder)
        if now == self._listing:
            return False
        self._listing = now
        if self.folder and not self.folder.is_dir():
            raise ShaderError(f"{self.folder}: the shader folder is gone.")
        edited = ShaderFiles(self.folder)
        self._compile_changes(self.sources, edited)
        self.sources = edited
        self._expanded = _expansions(edited.contents)
        self.revision += 1
        return True

    def _compile_changes(self, old: ShaderFiles, new: ShaderFiles) -> None:
        """Try every shader that an edit touches, used yet or not, so that none can fail later."""
        touched = new.affected_by(
            {name for name in old.texts | new.texts if old.texts.get(name) != new.texts.get(name)}
        )
        kinds = (".frag", ".comp") if touched and has_compute() else (".frag",)
        for name in [name for name in old.texts if name.endswith(kinds)]:
            vertex = _vertex_shader_of(name, old)
            if touched.isdisjoint((vertex, name)):
                continue
            defines, values = self._last_use.get(name, ({}, {}))
            plain = {key: value for key, value in values.items() if not isinstance(value, moderngl.Texture)}
            compiled(*self._stages_from(new, name, defines, vertex)).set(plain)
            for variant in new.variants(name):
                compiled(*self._stages_from(new, name, variant, vertex))

    def _note_use(self, program: Program, shader: str, defines: Defines | None, values: Mapping[str, Any]) -> None:
        self._last_use[shader] = defines or {}, values
        for name in program.unset:
            if (program, name) not in self._reported:
                self._reported.add((program, name))
                warn(f'{program.path}: this pass has no value for the uniform "{name}", so it is 0. Give it one there.')

    def _stages(self, name: str, defines: Defines, vertex: str) -> Stages:
        key = name, repr(defines), vertex, self.launch, self._own_uniforms
        if key not in self._expanded:
            if len(self._expanded) > 2 * KEPT_PROGRAMS:
                self._expanded.clear()
            in_use = overrides_in_use()
            for idle in [each for each, (_, shader) in self._expanded.items() if not shader.overrides <= in_use]:
                del self._expanded[idle]
            self._expanded[key] = self._stages_from(self.sources, name, defines, vertex)
        return self._expanded[key]

    def _stages_from(self, files: ShaderFiles, name: str, defines: Defines, vertex: str) -> Stages:
        shader = files.expand(name, defines)
        if name.endswith(".comp"):
            return None, shader
        if self._own_uniforms:
            shader = as_batched(shader, files.expand(HEAD), self._own_uniforms)
        if self.launch == "compute" and vertex == AREAS_SHADER and (rewritten := as_compute(shader)):
            return None, rewritten
        return files.expand(vertex), shader
