"""The parts of the window's state, in one place for the panels and the loop."""

from collections.abc import Iterator
from typing import Literal

from ferment.app.history.timeline import Timeline
from ferment.app.history.trace import Trace
from ferment.app.state.census import Census
from ferment.app.state.death import DeathWatch
from ferment.app.state.edits import Edits
from ferment.app.state.explorer import Explorer
from ferment.app.state.files import Files
from ferment.app.state.inspector import Inspector
from ferment.app.state.model_file import ModelFile
from ferment.app.state.notices import Notices
from ferment.app.state.pacer import Pacer
from ferment.app.state.playback import Playback
from ferment.app.state.starts import Starts
from ferment.app.state.story import Story
from ferment.app.state.unsaved import UnsavedWork
from ferment.app.state.viewpoint import Viewpoint
from ferment.core.model.base import Capability
from ferment.core.simulation.edits import Resize
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.gl.shaders import Shaders
from ferment.util.errors import BadInput
from ferment.view.palette import Look

Side = Literal["explorer", "census"]


class Session:
    def __init__(self, spec: WorldSpec) -> None:
        self.notices = Notices()
        with self.notices.showing_warnings():
            self.shaders = Shaders(spec.shaders)
            self.timeline = Timeline(spec, spec.build(self.shaders))
        self.pacer = Pacer()
        self.playback = Playback(self.timeline, self.pacer, self.notices)
        self.unsaved = UnsavedWork(self)
        self.edits = Edits(self.timeline, self.playback, self.notices, self.unsaved)
        self.death_watch = DeathWatch(self.timeline, self.pacer)
        self.files = Files(self.timeline)
        self.files.opened()
        self.viewpoint = Viewpoint(self.timeline)
        self.camera = self.viewpoint.camera
        self.starts = Starts(self)
        self.model_file = ModelFile(self)
        self.story = Story(self)
        self.inspector = Inspector()
        self.explorer = Explorer(self)
        self.census = Census(self)
        self.side: Side | None = None  # what stands in place of the statistics, under Life
        self.look = Look()
        self.jobs: dict[str, Iterator[object]] = {}  # long work, done a little in each frame
        self.pacer.suggest(spec.model.appearance.speed)
        self.pacer.play(spec.random)

    @property
    def simulation(self) -> Simulation:
        return self.timeline.simulation

    @property
    def spec(self) -> WorldSpec:
        return self.timeline.chapter.spec

    @property
    def trace(self) -> Trace:
        return self.timeline.chapter.trace

    @property
    def busy(self) -> bool:
        """Whether there is work for the next frame, whatever the clock says."""
        return self.pacer.behind or self.trace.counting or bool(self.jobs) or self.timeline.goal is not None

    def resize(self, resize: Resize) -> None:
        shift = resize.shift(self.simulation)
        if self.edits.apply(resize):
            self.viewpoint.follow_cells(*shift)

    def show_side(self, side: Side | None) -> None:
        if side and not self.simulation.model.can(Capability.CENSUS):
            raise BadInput(f"The {side} is for Life and its relatives.")
        self.explorer.close()
        self.census.close()
        self.side = side
        self.viewpoint.keep_whole()
        if side == "census":
            self.playback.pause()

    def toggle_side(self, side: Side) -> None:
        self.show_side(None if self.side == side else side)

    def close(self) -> None:
        self.show_side(None)
        self.timeline.chapter.close()
