"""The parts of the window's state, in one place for the panels and the loop."""

from ferment.app.state.disk.files import OpenFiles
from ferment.app.state.disk.unsaved import UnsavedWork
from ferment.app.state.edits import UserEdits
from ferment.app.state.extinction import ExtinctionDetector
from ferment.app.state.inspector import Inspector
from ferment.app.state.jobs import Jobs
from ferment.app.state.model_editor import ModelEditor
from ferment.app.state.model_file import ModelFile
from ferment.app.state.model_inputs import ModelInputs
from ferment.app.state.notices import Notices
from ferment.app.state.pacer import Pacer
from ferment.app.state.playback import Playback
from ferment.app.state.sidebar import Sidebar
from ferment.app.state.starts import WorldStarter, sized_for_device
from ferment.app.state.story import Story
from ferment.app.state.viewpoint import Viewpoint
from ferment.app.undo.timeline import Timeline
from ferment.app.undo.trace import Trace
from ferment.core.simulation.edits import Resize
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.gl.shaders import Shaders
from ferment.view.palette import Look


class Session:
    """Holds the parts. Panels, tools and the loop reach the state through it."""

    def __init__(self, spec: WorldSpec) -> None:
        self.notices = Notices()
        spec = sized_for_device(spec)
        with self.notices.showing_warnings():
            self.shaders = Shaders(spec.shaders)
            self.timeline = Timeline(spec, spec.build(self.shaders))
        timeline, notices = self.timeline, self.notices
        self.look = Look()
        self.jobs: Jobs = {}
        self.inspector = Inspector()
        self.viewpoint = viewpoint = Viewpoint(timeline)
        self.camera = viewpoint.camera
        self.sidebar = Sidebar(timeline)
        self.pacer = Pacer()
        self.story = Story(timeline, self.pacer, notices)
        self.playback = playback = Playback(timeline, self.pacer, notices)
        self.extinction_detector = ExtinctionDetector(timeline, self.pacer)
        self.files = files = OpenFiles(timeline)
        self.unsaved = unsaved = UnsavedWork(timeline, playback, files, notices, lambda path: self.starts.open(path))
        self.edits = edits = UserEdits(timeline, playback, notices, unsaved)
        self.starts: WorldStarter = WorldStarter(
            timeline, playback, edits, unsaved, files, viewpoint, notices, self.jobs
        )
        self.model_file = ModelFile(timeline, playback, edits, self.starts, notices)
        self.model_editor = ModelEditor(timeline, unsaved, self.starts, self.model_file, notices)
        self.inputs = ModelInputs(timeline, playback, edits, self.starts, notices)
        files.opened()
        self.starts.set_pace()

    @property
    def simulation(self) -> Simulation:
        return self.timeline.simulation

    @property
    def spec(self) -> WorldSpec:
        return self.timeline.spec

    @property
    def trace(self) -> Trace:
        return self.timeline.trace

    @property
    def busy(self) -> bool:
        """Whether there is work for the next frame, whatever the clock says."""
        return self.pacer.behind or self.trace.counting or bool(self.jobs) or self.timeline.goal is not None

    def resize(self, resize: Resize) -> None:
        shift = resize.shift(self.simulation)
        if self.edits.apply(resize):
            self.viewpoint.follow_cells(*shift)

    def close(self) -> None:
        self.sidebar.show(None)
        self.timeline.run.close()
