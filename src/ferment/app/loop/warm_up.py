"""Runs the shaders that a slider could call for on a tiny world, so that they are compiled before it is dragged.

Linking them would not do: many drivers finish compiling only at the first draw.
"""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np

from ferment.app.state.session import Session
from ferment.core.engine.base import Setup, StepperChoice
from ferment.core.simulation.edits import Paint
from ferment.core.world_spec import WorldSpec
from ferment.geometry.grid import Size
from ferment.geometry.seams import joinable
from ferment.geometry.topology import Topology
from ferment.util.work import work_on
from ferment.view.camera import Camera
from ferment.view.sampler import Sampler

SIZE = Size(40, 40)


class ShaderWarmUp:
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
        samples = simulation.model.slider_samples(simulation.parameters)
        subject = samples, simulation.topology, session.shaders.revision
        if subject != self._subject:
            self._subject = subject
            self._work = self._run(samples, simulation.topology)
        work = self._work
        self._work = None
        with session.notices.catching("shaders"):
            if work and not work_on(work, budget):
                self._work = work

    def _run(self, samples: tuple[Any, ...], topology: Topology) -> Iterator[None]:
        session = self._session
        model = session.simulation.model
        for parameters in samples:
            setup = Setup(joinable(topology, SIZE), topology, 1, parameters)
            with closing(WorldSpec(model, setup, random=False).build(session.shaders)) as simulation:
                simulation.stepper = StepperChoice(specialised=False)
                for generations in (1, 8):
                    simulation.step(generations)
                    yield
                for x in (1, 0):  # an open world is counted by another shader when its bounds start on an odd place
                    simulation.apply(Paint(x, 0, np.ones((2, 2), np.uint8), is_pattern=True))
                    simulation.stats()
                    yield
                _ = simulation.extents.live
                sampler = Sampler(session.shaders)
                sampler.update(simulation, Camera(SIZE), session.look, float("inf"))
                sampler.release()
                yield
