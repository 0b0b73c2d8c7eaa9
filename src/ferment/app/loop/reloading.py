"""Reloads shaders, scenarios, rule tables and inputs as they are saved."""

from copy import copy
from dataclasses import replace

from ferment.app.life.table_reloader import RuleTableReloader
from ferment.app.state.disk.watched_file import WatchedFile
from ferment.app.state.session import Session
from ferment.formats.documents.scenario import parse_scenario
from ferment.gl.shading.sources import changes_cells
from ferment.sources import Options, from_scenario
from ferment.util.errors import BadInput, FermentError
from ferment.util.text import read_file


class Reloader:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._scenario = WatchedFile()
        self._table = RuleTableReloader(session.timeline, session.edits, session.notices)
        self._reload_scenario()
        self._table.poll()
        session.inputs.poll()

    def poll(self) -> bool:
        """Reload the files that have been saved. Returns whether there is anything new to show."""
        return self._reload_shaders() | self._reload_scenario() | self._table.poll() | self._session.inputs.poll()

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
                session.timeline.run.spec = replace(new, scenario=path, search_path=old.search_path)
                session.starts.values.update(parameters.values(starting=True))
                changed = [f"{name} = {value}" for name, value in parameters.as_dict().items() if value != was[name]]
                message = f"Reloaded {path.name}: {', '.join(changed) or 'no parameter changed'}."
                session.notices.post(f"{message} Its grid, start and events apply on Reset.", topic="scenario")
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
        message = "Shaders reloaded." if changed else f"The shaders are now those in {session.shaders.folder}."
        if any(map(changes_cells, changed)):  # a replay would no longer give what was seen
            session.simulation.drop_step()
            session.playback.finish_pending()
            session.timeline.forget(old)
            message += " Undo and rewind start here."
        session.notices.dismiss("check")  # which was of the shaders before
        session.notices.post(message, topic="shaders")
        return True
