"""The world is kept on quitting, and offered at the next start."""

from ferment.app.state.disk.autosave import last_world_path, take_offered
from ferment.app.state.notices import NoticeButton
from ferment.app.state.session import Session
from ferment.formats.snapshot.snapshot import Snapshot, read_source, write_snapshot
from ferment.util.errors import FermentError
from ferment.util.files import make_folder, writing_to
from ferment.util.memory import amount

MAX_BYTES = 64 << 20  # as the engine holds it; a larger world would make quitting slow
MIN_SECONDS_OPEN = 60  # seconds; a chance soup that was only looked at for less is not worth a kept world


def offer_last_world(session: Session) -> None:
    path = last_world_path()
    with session.notices.catching("last world"):
        if path.is_file() and isinstance(last := read_source(path), Snapshot):
            about = f"Last time: {last.model.title} at generation {last.setup.generation:,}."
            session.notices.post(
                about, "result", "last world", NoticeButton("Restore", lambda: session.starts.open(path))
            )


def offer_autosaved_drawings(session: Session) -> None:
    if paths := take_offered():
        more = f" The gallery has {len(paths) - 1} more, under Yours." if paths[1:] else ""
        about = f"Ferment was stopped before your drawing was saved. It is kept in {paths[0]}.{more}"
        session.notices.post(about, "result", "autosave", NoticeButton("Open", lambda: session.starts.open(paths[0])))


def withdraw_offer(session: Session) -> None:
    """Take down the offer to restore the last world once the user is at work. The gallery still has that world."""
    notice = session.notices.shown.get("last world")
    if notice and notice.button and session.edits.touched:
        session.notices.dismiss("last world")


def keep_last_world(session: Session, seconds_open: float) -> None:
    """Save the world for the next start. The one before is kept beside it, so that a quick look loses no work."""
    simulation = session.simulation
    path = last_world_path()
    if (
        session.spec.drawn_seed
        and session.spec.random
        and not session.edits.touched
        and seconds_open < MIN_SECONDS_OPEN
        and path.exists()
    ):
        return
    if simulation.reader.state_bytes > MAX_BYTES:
        if session.timeline.segment.drawing:  # it has been saved, kept or given up
            return
        raise FermentError(f"the world was not kept for next time, as it is larger than {amount(MAX_BYTES)}.")
    make_folder(path.parent)
    write_snapshot(simulation, newest := path.with_name("next-world.ferment"))
    with writing_to(path):
        if path.exists():
            path.replace(path.with_name("world-before.ferment"))
        newest.replace(path)
