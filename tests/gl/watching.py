"""Tells a test of every draw, whether it is made afresh or replayed."""

from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple
from unittest import mock
from weakref import WeakKeyDictionary

from ferment.gl.commands.draws import Draw
from ferment.gl.shaders import Shaders


class Drawn(NamedTuple):
    name: str
    defines: dict
    texels: int
    uniforms: dict
    target: Any  # None for a dispatch
    work: float = 0
    is_replayed: bool = False


@contextmanager
def each_draw(report):
    """Call `report` with a Drawn after each. Draws that were recorded earlier are not known, so start before a step."""
    known, asked = WeakKeyDictionary(), []

    def noting(method, describe):
        real = getattr(Shaders, method)

        def noted(shaders, *arguments, **named):
            asked.append(describe(*arguments, **named))
            try:
                real(shaders, *arguments, **named)
            finally:
                asked.pop()

        return mock.patch.object(Shaders, method, noted)

    def areas(name, target, areas, uniforms, defines=None, *_, **__):
        texels = sum(box.size.area for box in (areas if isinstance(areas, list) else [areas]))
        return Drawn(name, defines or {}, texels, uniforms, target)

    def pieces(name, target, pieces, batch, uniforms, defines=None, *_, **__):
        return Drawn(name, defines or {}, pieces.texels_in(batch), uniforms, target)

    def dispatched(name, invocations, bound, uniforms, defines=None, *_, **__):
        return Drawn(name, defines or {}, invocations, uniforms, None)

    def run(draw, real=Draw.run):
        real(draw)
        if draw in known:
            report(known[draw])
        elif asked:
            known[draw] = asked[-1]._replace(work=draw.work, is_replayed=True)
            report(known[draw]._replace(is_replayed=False))

    with ExitStack() as stack:
        for method, describe in {"draw": areas, "draw_pieces": pieces, "dispatch": dispatched}.items():
            stack.enter_context(noting(method, describe))
        stack.enter_context(mock.patch.object(Draw, "run", run))
        yield
