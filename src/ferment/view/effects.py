"""Contrast, trails and glow. All work on the reduced texture, so their cost follows the window and not the grid."""

from ferment.geometry.grid import Box, Size
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target, holding
from ferment.view.camera import for_shader
from ferment.view.palette import Look
from ferment.view.sampler import Samples


def _shift(past: Samples, now: Samples) -> tuple[int, int]:
    """From a texel of the new samples to the same block in the old."""
    return for_shader(now.blocks.x - past.blocks.x), for_shader(now.blocks.y - past.blocks.y)


class Contrast:
    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self._spread: Target | None = None
        self._target: Target | None = None
        self._source: Samples | None = None
        self._result: Samples | None = None

    def of(self, samples: Samples, look: Look) -> Samples:
        if samples is self._source and self._result:
            return self._result
        spread = self._spread = self._spread or Target(Size(1, 1), dtype="f2")
        target = self._target = holding(self._target, samples.blocks.size, "f1")
        uniforms = {"samples": samples.target.texture, "block_count": samples.blocks.size}
        self._shaders.draw("view/spread.frag", spread.framebuffer, spread.box, uniforms)
        uniforms |= {**look.uniforms(), "spread": spread.texture}
        self._shaders.draw("view/contrast.frag", target.framebuffer, Box(0, 0, *samples.blocks.size), uniforms)
        self._source = samples
        self._result = samples._replace(target=target)
        return self._result

    def release(self) -> None:
        for target in filter(None, (self._spread, self._target)):
            target.release()
        self._spread = self._target = self._source = self._result = None


class Trails:
    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self._targets: list[Target | None] = [None, None]
        self._source: Samples | None = None
        self._now: Samples | None = None
        self._past: Samples | None = None  # the picture of the generation that was shown before this one

    def over(self, samples: Samples, look: Look) -> Samples:
        if samples is self._source and self._now:
            return self._now
        if self._now and self._now.setup.generation != samples.setup.generation:
            self._past = self._now
            self._targets.reverse()
        elif self._now and self._now.revision != samples.revision:  # an edit, which must leave no trail
            self._past = None
        past = self._past
        setup = samples.setup
        level = samples.level
        if (
            not past
            or past.level != level
            or past.setup.generation >= setup.generation
            or past.setup.seed != setup.seed
        ):
            past = self._past = None
        target = self._targets[0] = holding(self._targets[0], samples.blocks.size, "f2")
        uniforms = {**look.uniforms(), "samples": samples.target.texture, "past": (past or samples).target.texture}
        uniforms |= {"past_count": (0, 0), "shift": (0, 0), "period": (0, 0)}
        if setup.edges.wraps:
            uniforms["period"] = setup.grid.coarse(level).size
        if past:
            uniforms["past_count"] = past.blocks.size
            uniforms["shift"] = _shift(past, samples)
        self._shaders.draw("view/trails.frag", target.framebuffer, Box(0, 0, *samples.blocks.size), uniforms)
        self._source = samples
        self._now = samples._replace(target=target)
        return self._now

    def release(self) -> None:
        for target in filter(None, self._targets):
            target.release()
        self._targets = [None, None]
        self._source = self._now = self._past = None


class Glow:
    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self._targets: list[Target | None] = [None, None]
        self._source: Samples | None = None
        self._shrink = 0

    def of(self, samples: Samples, block_pixels: float) -> tuple[Target, int]:
        """The blurred samples, and how many blocks a side go to each of its texels."""
        shrink = next((shrink for shrink in (1, 2) if shrink * block_pixels >= 4), 4)
        size = Size(*(-(-side // shrink) for side in samples.blocks.size))
        first = self._targets[0] = holding(self._targets[0], size, "f1")
        second = self._targets[1] = holding(self._targets[1], size, "f1")
        if samples is not self._source or shrink != self._shrink:
            self._source = samples
            self._shrink = shrink
            for source, count, scale, direction, target in (
                (samples.target, samples.blocks.size, shrink, (1.0, 0.0), first),
                (first, size, 1, (0.0, 1.0), second),
            ):
                uniforms = {"source": source.texture, "source_count": count, "shrink": scale, "direction": direction}
                self._shaders.draw("view/glow.frag", target.framebuffer, Box(0, 0, *size), uniforms)
        return second, shrink

    def release(self) -> None:
        for target in filter(None, self._targets):
            target.release()
        self._targets = [None, None]
        self._source = None
