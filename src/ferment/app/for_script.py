"""The window's side of `World.show`: `python -m ferment.app.for_script FOLDER`. `ferment/showing.py` starts it."""

import os
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from ferment.app.loop.application import Application
from ferment.app.platform.display import HEADLESS_ADVICE
from ferment.showing import GIVEN, RETURNED, Parcel, read_parcel, write_parcel
from ferment.util.errors import FermentError
from ferment.util.signals import interruption

SCRIPT_ADVICE = "Without a window, use world.widget() in a notebook, or world.record()."


def show_and_return(folder: Path) -> None:
    """Show the world that is in a folder, and leave it there as it is when the window closes."""
    given, returned = read_parcel(folder / GIVEN), Parcel()
    with warnings.catch_warnings(record=True, action="always") as complaints:
        try:
            with closing(Application(given.spec(), for_script=True)) as application:
                _run(application, given, returned)
        except FermentError as error:
            returned.error = str(error).replace(HEADLESS_ADVICE, SCRIPT_ADVICE)
        finally:
            returned.warnings = [str(complaint.message) for complaint in complaints]
            if folder.is_dir():  # or the script has gone
                write_parcel(returned, folder / RETURNED)


def _run(application: Application, given: Parcel, returned: Parcel) -> None:
    session = application.session
    session.starts.rule_folders.named = given.search_path.rule_folder
    threading.Thread(target=_when_input_ends, args=[application.stop], daemon=True).start()
    with interruption(application.stop):
        try:
            application.run()
        finally:
            session.playback.finish_pending()
            session.simulation.drop_step()
            returned.hold(session.simulation)
            application.save_on_exit()


def _when_input_ends(action: Callable[[], None]) -> None:
    """The script closes this pipe to ask for the world back. Unlike a signal, that also works on Windows."""
    os.read(sys.stdin.fileno(), 1)
    action()


if __name__ == "__main__":
    show_and_return(Path(sys.argv[1]))
