"""Takes up shader, scenario and rule files as they are saved."""

from copy import copy
from dataclasses import replace
from pathlib import Path

from ferment.app.state.session import Session
from ferment.core.search_path import texts_in
from ferment.formats.documents.scenario import parse_scenario
from ferment.gl.sources import changes_cells
from ferment.models.life.rules.tables.finding import read_named
from ferment.sources import Options, from_scenario
from ferment.util.errors import BadInput, FermentError
from ferment.util.paths import FileStamp, stamp
from ferment.util.text import read_file


class WatchedFile:
    """One of a world's files, which may become another file at any time."""

    def __init__(self) -> None:
        self._path: Path | None = None
        self._stamp: FileStamp = None

    def was_saved(self, path: Path | None) -> bool:
        """Since the last call, which named the same file."""
        known, then = self._path, self._stamp
        now = stamp(path) if path else None
        self._path, self._stamp = path, now or then
        return path == known and now not in (None, then)


class Reloader:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._scenario = WatchedFile()
        self._table = WatchedFile()
        self._reload_scenario()
        self._reload_table()

    def look(self) -> bool:
        """Returns whether there is anything new to show."""
        return self._reload_shaders() | self._reload_scenario() | self._reload_table()

    def _reload_table(self) -> bool:
        session = self._session
        path = next((each.path for each in texts_in(session.simulation.parameters.as_dict())), None)
        if not self._table.was_saved(path) or path is None:
            return False
        try:
            table = read_named(path)
        except FermentError as error:
            session.notices.post(f"{error}\nThe last good table is still running.", "error", "table")
            return True
        session.edits.end_gesture()
        before = session.simulation.states
        if session.edits.configure(rule=table):
            states = session.simulation.states
            lost = f" Cells above state {states - 1} are gone." if states < before else ""
            session.notices.post(f"Reloaded {path.name}.{lost}", topic="table")
        session.edits.end_gesture()
        return True

    def _reload_scenario(self) -> bool:
        session = self._session
        old = session.spec
        path = old.scenario
        if not self._scenario.was_saved(path) or path is None:
            return False
        with session.notices.catching("scenario"):
            scenario = parse_scenario(read_file(path), path, old.search_path)
            model = session.simulation.model
            if scenario.model != model:
                raise BadInput(f"{path}: it is now a scenario of {scenario.model.title}. Open it to switch.")
            seed = old.setup.seed if scenario.seed is None else None
            new = from_scenario(scenario, Options(seed=seed, engine=old.engine, shaders=old.shaders))
            before = session.starts.next_parameters
            parameters = new.setup.parameters
            session.edits.end_gesture()
            was = before.as_dict()
            live = {name: value for name, value in parameters.values(starting=False).items() if value != was[name]}
            if not live or session.edits.configure(**live):
                session.timeline.chapter.spec = replace(new, scenario=path, search_path=old.search_path)
                session.starts.values.update(parameters.values(starting=True))
                changed = [f"{name} = {value}" for name, value in parameters.as_dict().items() if value != was[name]]
                news = f"Reloaded {path.name}: {', '.join(changed) or 'no parameter changed'}."
                session.notices.post(f"{news} Its grid, start and events apply on Reset.", topic="scenario")
        return True

    def _reload_shaders(self) -> bool:
        session = self._session
        old = copy(session.shaders)
        before = old.sources.texts
        try:
            if not session.shaders.reload():
                return False
        except FermentError as error:
            session.notices.post(f"{error}\nThe last good shaders are still running.", "error", "shaders")
            return True
        changed = [name for name, text in session.shaders.sources.texts.items() if text != before.get(name)]
        news = "Shaders reloaded." if changed else f"The shaders are now those in {session.shaders.folder}."
        if any(map(changes_cells, changed)):  # a replay would no longer give what was seen
            session.simulation.drop_step()
            session.playback.settle()
            session.timeline.forget(old)
            news += " Undo and rewind start here."
        session.notices.post(news, topic="shaders")
        return True
