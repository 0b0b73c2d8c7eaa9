"""The running model's inputs: replacing one by a drop or a choice, and reloading one when its file is saved."""

from collections import defaultdict
from pathlib import Path

from ferment.app.state.disk.watched_file import WatchedFile
from ferment.app.state.edits import UserEdits
from ferment.app.state.notices import Notices
from ferment.app.state.playback import Playback
from ferment.app.state.starts import WorldStarter
from ferment.app.undo.timeline import Timeline
from ferment.core.model.parameters import Form
from ferment.models.cellwise.inputs import Input, declared_path, inputs_in
from ferment.models.cellwise.model import CellModel
from ferment.util.array_files import ARRAY_SUFFIXES, PICTURE_SUFFIXES
from ferment.util.errors import BadInput, printable
from ferment.util.paths import format_suffix

SUFFIXES = {Form.PICTURE: PICTURE_SUFFIXES, Form.ARRAY: ARRAY_SUFFIXES}


class ModelInputs:
    def __init__(
        self, timeline: Timeline, playback: Playback, edits: UserEdits, starts: WorldStarter, notices: Notices
    ) -> None:
        self._timeline = timeline
        self._playback = playback
        self._edits = edits
        self._starts = starts
        self._notices = notices
        self._files: dict[str, WatchedFile] = defaultdict(WatchedFile)

    def take_drop(self, path: Path) -> bool:
        """Give a dropped file to the input that it suits. Returns False if the model has none of its kind."""
        settings = self._timeline.simulation.parameters.settings().values()
        suited = [each for each in settings if format_suffix(path) in SUFFIXES.get(each.form, ())]
        named = [each for each in suited if path.stem in (each.name, Path(each.default).stem)]
        if len(named or suited) > 1:
            which = " or ".join(each.name for each in suited)
            self._notices.post(f"{printable(path.name)} could be {which}. Choose it in the Parameters tab.", "warning")
        elif suited:
            self.replace((named or suited)[0].name, path)
        return bool(suited)

    def replace(self, name: str, path: Path) -> None:
        with self._notices.catching("input"):
            self._take(name, Input.read(path.name, path), f"{name} is now {printable(path.name)}")

    def poll(self) -> bool:
        """Reload the inputs that have been saved. Returns whether there is anything new to show."""
        inputs = inputs_in(self._timeline.simulation.parameters.as_dict())
        paths = {name: each.path or self._declared_path(name, each) for name, each in inputs.items()}
        saved = {name: path for name, path in paths.items() if self._files[name].was_saved(path) and path}
        for name, path in saved.items():
            with self._notices.catching("input"):
                self._take(name, Input.read(str(inputs[name]), path), f"Reloaded {printable(path.name)}")
        return bool(saved)

    def _declared_path(self, name: str, value: Input) -> Path | None:
        """Where the header's file is, if that is what the input holds. One from a snapshot has no path of its own."""
        model = self._timeline.simulation.model
        setting = model.parameters.settings()[name]
        if not model.path or value != str(setting.default):
            return None
        try:
            return declared_path(setting, model.path.parent)
        except BadInput:
            return None

    def _take(self, name: str, value: Input, message: str) -> None:
        """Set an input. If the world's start was made from it, start again, or the change might never show."""
        self._edits.end_gesture()
        if self._edits.configure(**{name: value}):
            model = self._timeline.simulation.model
            is_in_start = isinstance(model, CellModel) and name in model.code.given_to("start")
            restarts = is_in_start and self._timeline.spec.random
            if restarts:
                self._starts.reset(play=self._playback.pacer.playing)
            self._notices.post(message + (", and the world starts again." if restarts else "."), topic="input")
        self._edits.end_gesture()
