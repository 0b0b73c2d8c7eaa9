"""The engine that walks the shaders. Each phase is a few passes, in a folder of shaders named alike."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack
from functools import lru_cache
from typing import Any

import numpy as np

from ferment.core.dice import Dice, fixed
from ferment.core.engine import Engine, Fields, Pass, Stats
from ferment.core.grid import Box, Cells, Mask, Size
from ferment.core.later import Later, together
from ferment.gl.context import largest_texture
from ferment.gl.engine import GpuEngine, bands
from ferment.gl.queue import QUEUE
from ferment.gl.target import Target, new_texture, require_room
from ferment.models.revolution import quads
from ferment.models.revolution.parameters import RevolutionParameters
from ferment.models.revolution.reference import RevolutionReference, painted
from ferment.models.revolution.terms import CALM, COUNTS, PHASES, Draw, published

# Each pass is a shader and what it draws. Later passes read that under the same name; "state" is the
# cells and their marks.
PASSES = {
    "survey": [("standing", "standing"), ("survey_rows", "rows"), ("survey", "survey")],
    "white_movement": [("white_movement_plan", "plans"), ("white_movement", "state")],
    "legitimacy": [("legitimacy", "state")],
    "red_movement": [
        ("red_movement_advance_plan", "plans"),
        ("election", "chosen"),
        ("red_movement_advance", "state"),
        ("red_movement_suppress_plan", "plans"),
        ("red_movement_suppress", "state"),
    ],
    "white_attacks": [("white_attacks", "state")],
    "collapse": [("collapse_plan", "plans"), ("election", "chosen"), ("collapse", "state")],
    "reforming": [("reforming_plan", "plans"), ("reforming", "state")],
    "counter_attack": [("counter_attack_plan", "plans"), ("counter_attack", "state")],
    "radicalization": [("radicalization", "state")],
    "rebuilding": [("rebuilding_gaps", "chosen"), ("rebuilding_plan", "plans"), ("rebuilding", "state")],
    "conversion": [("conversion", "state")],
}
SCRATCH_LAYERS = {"standing": 1, "rows": 2, "survey": 1, "plans": 1, "chosen": 1, "tally": 1}
REACH = 4  # the farthest, in quads, that any pass looks
GROUP = 16  # quads a side in each sum of totals.frag
WORLD = Size(6, 1)  # see world.glsl


@lru_cache(maxsize=4)
def rule_uniforms(rules: RevolutionParameters) -> dict[str, int]:
    settings = rules.settings()
    return {name: fixed(value) if settings[name].type is float else value for name, value in rules}


class RevolutionGpu(GpuEngine[RevolutionParameters]):
    phases = tuple(PHASES)
    colouring_cost = 1 / 2

    def _allocate(self) -> None:
        self._area = quads.quads_under(self.box)
        size, largest = self._area.size, Size(2 * largest_texture(), 2 * largest_texture())
        require_room(self.size, largest, size, 6 + sum(SCRATCH_LAYERS.values()))
        # A step ping-pongs between two states and leaves the third whole, to be shown or gone back to.
        self._committed, *self._spare = (self.hold(Target(size, 2)) for _ in range(3))
        self._working: Target | None = None
        self._scratch = {name: self.hold(Target(size, layers)) for name, layers in SCRATCH_LAYERS.items()}
        self._world, self._next_world, self._spare_world = (self.hold(Target(WORLD)) for _ in range(3))
        self._totals: list[tuple[Size, Target]] = []
        while not self._totals or max(size) > GROUP:
            size = Size(-(-size.width // GROUP), -(-size.height // GROUP))
            self._totals.append((size, self.hold(Target(Size(4 * size.width, size.height)))))
        self._highlight = False
        self._surveyed: int | None = None  # the revision of the shaders that made the survey
        self._counted = False

    def advance(self, limit: int, specialise: bool | None) -> Generator[Pass, None, None]:
        uniforms = self._uniforms(self.generation + 1)
        self._working = self._committed
        try:
            for phase in self.phases:
                if phase == "commit":
                    self._commit(uniforms)
                elif phase == "metrics":
                    self._count(self._working, self._next_world, uniforms | {"stepping": True})
                elif phase == "survey":
                    yield from (Pass(phase, False) for _ in self._survey(uniforms))
                else:
                    yield from (Pass(phase, False) for _ in self._run(phase, uniforms))
                self._highlight = phase not in ("survey", "metrics")
                yield Pass(phase, True)
        finally:
            self._working = None

    def configure(self, parameters: RevolutionParameters) -> None:
        super().configure(parameters)
        self._changed()

    def read(self, box: Box) -> Cells:
        return (self._words(self._committed, box) & 7).astype(np.uint8)

    def write(self, x: int, y: int, cells: Cells, mask: Mask | None = None) -> None:
        for band in Box.of(cells).bands():
            words = quads.pack_cells(painted(cells[band.slices], self.parameters))
            if mask is not None:
                words[~mask[band.slices]] = quads.KEEP
            self._paint(band.moved(x, y), words, np.full_like(words, quads.KEEP))

    def randomize(self) -> None:
        self.clear()
        self._draw_all("start", self._committed, self._uniforms(0))

    def clear(self) -> None:
        self._committed.clear()
        self.recall(CALM)

    def counting(self, bounds: Box) -> Generator[None, None, Later[Stats]]:
        yield from ()  # a step counts as it goes, and leaves nothing long to do
        if not self._counted:
            self._count(self._committed, self._spare_world, self._uniforms() | {"stepping": False})
            self._world, self._spare_world, self._counted = self._spare_world, self._world, True
        return QUEUE.read(self._world).then(_stats)

    def fields(self, box: Box) -> Fields:
        return _fields(*(self._words(self._committed, box, layer) for layer in (0, 1)))

    def restore(self, x: int, y: int, fields: Fields) -> None:
        self._paint(Box.of(fields["kind"], x, y), quads.pack_cells(fields), fields["events"])

    def memory(self) -> dict[str, int]:
        return _memory(self._world.read())

    def peek_memory(self) -> Later[dict[str, int]]:
        return QUEUE.read(self._world).then(_memory)

    def recall(self, memory: Mapping[str, int]) -> None:
        high, low = divmod(memory["outcome_step"], 1 << 32)
        texels = [[memory["stress"], memory["tension"], memory["outcome"], 0], [low, high, 0, 0]]
        self._world.write(4, 0, np.array([texels], np.uint32))
        self._changed()

    def inspect(self, box: Box) -> Fields:
        return self.peek(box, unfinished=True).get()

    def peek(self, box: Box, unfinished: bool) -> Later[Fields]:
        if not unfinished or self._working is None:
            return together(self._peek_words(self._committed, box, n) for n in (0, 1)).then(lambda got: _fields(*got))
        old_marks = self._working is self._committed  # they are the last step's

        def unpack(words: list[quads.Words]) -> Fields:
            cells, marks, survey = words
            return _fields(cells, np.zeros_like(marks) if old_marks else marks) | quads.unpack_survey(survey)

        sources = (self._working, 0), (self._working, 1), (self._scratch["survey"], 0)
        return together(self._peek_words(target, box, layer) for target, layer in sources).then(unpack)

    def adopt(self, other: Engine[RevolutionParameters], dx: int = 0, dy: int = 0) -> None:
        if isinstance(other, RevolutionGpu) and (other.size, dx, dy) == (self.size, 0, 0):
            self._draw_all("copy", self._committed, _state(other._committed))
            self.recall(other.memory())
        else:
            super().adopt(other, dx, dy)

    def mirror(self, other: Engine[RevolutionParameters], unfinished: bool) -> None:
        self.adopt(other)
        if unfinished and isinstance(other, RevolutionReference):
            self._working, self._highlight = self._spare[0], True
            fields = other.inspect(self.box)
            marks = fields["events"] | other.changes(self.box).astype(np.uint16) << quads.EVENT_BITS
            for layer, words in enumerate((quads.pack_cells(fields), marks)):
                self._working.write(0, 0, quads.to_quads(words, self.box), layer)

    def colour(self, target: Target, area: Box, uniforms: Mapping[str, Any], cost: float) -> None:
        own = self._uniforms()
        for _ in self._survey(own):
            pass
        own |= _state(self._committed) | {"highlight": False, "flash": True}
        if uniforms["unfinished"] and self._working:
            own |= _state(self._working) | {"highlight": self._highlight, "flash": False}
            self._draw_all("standing", self._scratch["chosen"], own)  # free between phases
            own["standing"] = self._scratch["chosen"].texture
        self.shaders.draw("revolution/colour.frag", target.framebuffer, area, {**own, **uniforms}, cost=cost)

    @property
    def colouring_needs_step(self) -> bool:
        return self._surveyed != self.shaders.revision

    def _lasting(self) -> list[Target]:
        return [self._committed, self._world]

    def _survey(self, uniforms: dict[str, Any]) -> Iterator[None]:
        """Drawing needs the survey too, so whichever comes first makes it for both."""
        if self._surveyed != self.shaders.revision:
            for shader, output in PASSES["survey"]:
                yield from self._draw(shader, self._scratch[output], uniforms | _state(self._committed))
            self._surveyed = self.shaders.revision

    def _run(self, phase: str, uniforms: dict[str, Any]) -> Iterator[None]:
        kept_marks = (1 << quads.EVENT_BITS) - 1
        for shader, output in PASSES[phase]:
            assert self._working
            spare = self._spare[self._working is self._spare[0]]
            values = uniforms | _state(self._working)
            values["kept_marks"] = 0 if self._working is self._committed else kept_marks
            yield from self._draw(shader, self._scratch.get(output, spare), values)
            if output == "state":
                self._working, kept_marks = spare, quads.KEEP

    def _count(self, state: Target, world: Target, uniforms: dict[str, Any]) -> None:
        """Reduce a state to its counts, and draw the world's texels from them."""
        source, size = self._scratch["tally"], self._area.size
        self._draw_all("metrics_tally", source, uniforms | _state(state))
        for level, (groups, target) in enumerate(self._totals):
            values = {"parts": source.texture, "part_count": size, "first_level": level == 0}
            for band in bands(target.box, cost=32):
                self.shaders.draw("revolution/metrics_totals.frag", target.framebuffer, band, values, cost=32)
            source, size = target, groups
        values = uniforms | {"parts": source.texture, "part_count": size, "world": self._world.texture}
        self.shaders.draw("revolution/metrics.frag", world.framebuffer, world.box, values)

    def _commit(self, uniforms: dict[str, Any]) -> None:
        assert self._working
        high, low = divmod(self.generation + 1, 1 << 32)
        values = uniforms | {"world": self._next_world.texture, "this_step": (low, high)}
        self.shaders.draw("revolution/commit.frag", self._spare_world.framebuffer, self._world.box, values)
        self._world, self._spare_world = self._spare_world, self._world
        self._spare[self._spare.index(self._working)], self._committed = self._committed, self._working
        self._working, self.generation = None, self.generation + 1
        self._changed()
        self._counted = True

    def _draw(self, shader: str, target: Target, uniforms: dict[str, Any]) -> Iterator[None]:
        """One pass over the grid, a band at a time.

        Whole quads wrap exactly only on a torus with even sides. Elsewhere the rim is drawn by a slower
        variant of the same shader, which finds each cell on its own.
        """
        name, inner = f"revolution/{shader}.frag", self._area
        if not self.wraps or self.size.width % 2 or self.size.height % 2:
            inner = Box.between(REACH, REACH, self.size.width // 2 - REACH, self.size.height // 2 - REACH)
            self.shaders.draw(name, target.framebuffer, self._area.ring_around(inner), uniforms, {"RIM": 1})
        for band in bands(inner):
            self.shaders.draw(name, target.framebuffer, band, uniforms)
            yield

    def _draw_all(self, shader: str, target: Target, uniforms: dict[str, Any]) -> None:
        for _ in self._draw(shader, target, {"grid_size": self.size, "wraps": self.wraps} | uniforms):
            pass

    def _paint(self, box: Box, cells: quads.Words, marks: quads.Words) -> None:
        area, spare = quads.quads_under(box), self._spare[0]
        with ExitStack() as stack:
            uniforms: dict[str, Any] = _state(self._committed) | {"first_quad": area[:2]}
            for name, words in (("new_cells", cells), ("new_marks", marks)):
                uniforms[name] = new_texture(area.size, data=quads.to_quads(words, box))
                stack.callback(uniforms[name].release)
            self.shaders.draw("revolution/paint.frag", spare.framebuffer, area, uniforms)
        self.shaders.draw("revolution/copy.frag", self._committed.framebuffer, area, _state(spare))
        self._changed()

    def _uniforms(self, step: int | None = None) -> dict[str, Any]:
        uniforms: dict[str, Any] = {name: target.texture for name, target in self._scratch.items()}
        uniforms |= {"more_rows": self._scratch["rows"].textures[1], "world": self._world.texture}
        uniforms |= {"grid_size": self.size, "wraps": self.wraps, **rule_uniforms(self.parameters)}
        if step is not None:
            dice = Dice(self.seed, step, self.box)
            uniforms |= {f"draw_{draw.name.lower()}": dice.key(draw) for draw in Draw}
        return uniforms

    def _words(self, target: Target, box: Box, layer: int = 0) -> quads.Words:
        return quads.from_quads(target.read(quads.quads_under(box), layer), box)

    def _peek_words(self, target: Target, box: Box, layer: int = 0) -> Later[quads.Words]:
        return QUEUE.read(target, quads.quads_under(box), layer).then(lambda texels: quads.from_quads(texels, box))

    def _changed(self) -> None:
        self._surveyed, self._counted = None, False


def _state(target: Target) -> dict[str, Any]:
    return {"cells": target.textures[0], "marks": target.textures[1]}


def _fields(cells: quads.Words, marks: quads.Words) -> Fields:
    events = marks & (1 << quads.EVENT_BITS) - 1
    return quads.unpack_cells(cells) | {"events": events.astype(np.uint16)}


def _stats(world: quads.Words) -> Stats:
    return published(dict(zip(COUNTS, world.ravel().tolist(), strict=False)), _memory(world))


def _memory(world: quads.Words) -> dict[str, int]:
    stress, tension, outcome, _, low, high = world.ravel().tolist()[16:22]
    return {"stress": stress, "tension": tension, "outcome": outcome, "outcome_step": high << 32 | low}
