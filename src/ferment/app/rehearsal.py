"""Runs the shaders that a slider could call for on a tiny world, so that they are compiled before it is dragged.

Linking them would not do: many drivers finish compiling only at the first draw.
"""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from ferment.app.session import Session
from ferment.core.engine import Setup
from ferment.core.grid import Size, Topology
from ferment.core.recipe import Recipe
from ferment.core.work import work_on
from ferment.view.camera import Camera
from ferment.view.sampler import Sampler

SIZE = Size(40, 40)


class Rehearsal:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._subject: object = None
        self._work: Iterator[None] | None = None

    @property
    def busy(self) -> bool:
        return self._work is not None

    def advance(self, budget: float) -> None:
        """Work for about `budget` seconds, or one compile. Call it when the user's hand is not on a control."""
        session = self._session
        simulation = session.simulation
        reachable = simulation.model.within_reach(simulation.parameters)
        if (subject := (reachable, simulation.engine.wraps, session.shaders.revision)) != self._subject:
            self._subject, self._work = subject, self._run(reachable, simulation.engine.wraps)
        work, self._work = self._work, None
        with session.notices.catching("shaders"):
            if work and not work_on(work, budget):
                self._work = work

    def _run(self, reachable: tuple[Any, ...], wraps: bool) -> Iterator[None]:
        session, model = self._session, self._session.simulation.model
        for parameters in reachable:
            setup = Setup(SIZE, Topology.TORUS if wraps else Topology.PLANE, 1, parameters)
            with closing(Recipe(model, setup, random=False).build(session.shaders)) as simulation:
                simulation.specialise = False
                for generations in (1, 8):
                    simulation.step(generations)
                    yield
                for box in (simulation.grid, simulation.grid.grown(-1)):  # an open world's may start anywhere
                    simulation.engine.stats(box)
                    yield
                simulation.engine.extent()
                sampler = Sampler(session.shaders)
                sampler.update(simulation, Camera(SIZE), session.look, float("inf"))
                sampler.release()
                yield
