"""The world is kept on quitting, and offered at the next start."""

from pathlib import Path

from ferment.app.state.files import state_folder
from ferment.app.state.kept_drawings import take_offered
from ferment.app.state.notices import Offer
from ferment.app.state.session import Session
from ferment.formats.snapshot.snapshot import Snapshot, read_source, write_snapshot
from ferment.util.errors import FermentError
from ferment.util.files import make_folder, writing_to
from ferment.util.memory import amount

LARGEST = 64 << 20  # as the engine holds it; a larger world would make quitting slow
GLANCE = 60  # seconds; a chance soup that was only looked at for less is not worth a kept world


def last_world_path() -> Path:
    return state_folder() / "last-world.ferment"


def offer_last_world(session: Session) -> None:
    path = last_world_path()
    with session.notices.catching("last world"):
        if path.is_file() and isinstance(last := read_source(path), Snapshot):
            about = f"Last time: {last.model.title} at generation {last.setup.generation:,}."
            session.notices.post(about, "answer", "last world", Offer("Restore", lambda: session.starts.open(path)))


def offer_kept_drawings(session: Session) -> None:
    if paths := take_offered():
        more = f" The gallery has {len(paths) - 1} more, under Yours." if paths[1:] else ""
        about = f"Ferment was stopped before your drawing was saved. It is kept in {paths[0]}.{more}"
        session.notices.post(about, "answer", "kept drawing", Offer("Open", lambda: session.starts.open(paths[0])))


def withdraw_offer(session: Session) -> None:
    """Once the user is at work. The gallery still has it."""
    notice = session.notices.shown.get("last world")
    if notice and notice.offer and session.edits.touched:
        session.notices.dismiss("last world")


def keep_last_world(session: Session, seconds_open: float) -> None:
    """The one before is kept beside it, so that a look at something else costs no work."""
    simulation = session.simulation
    path = last_world_path()
    if (
        session.spec.drawn_seed
        and session.spec.random
        and not session.edits.touched
        and seconds_open < GLANCE
        and path.exists()
    ):
        return
    if simulation.reader.state_bytes > LARGEST:
        if session.timeline.stretch.drawing:  # it has been saved, kept or given up
            return
        raise FermentError(f"the world was not kept for next time, as it is larger than {amount(LARGEST)}.")
    make_folder(path.parent)
    write_snapshot(simulation, newest := path.with_name("next-world.ferment"))
    with writing_to(path):
        if path.exists():
            path.replace(path.with_name("world-before.ferment"))
        newest.replace(path)
