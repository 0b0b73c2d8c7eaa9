"""A button for work that takes many frames."""

from collections.abc import Callable, Iterator

from ferment.app.panels import widgets
from ferment.app.state.session import Session


def button(
    session: Session,
    topic: str,
    title: str,
    tip: str,
    work: Callable[[Session], Iterator[object]],
    width: float = -0.001,
) -> None:
    busy = topic in session.jobs
    stop = "Working... (click to stop)" if width < 0 else "Stop"
    if widgets.button(f"{stop if busy else title}###{topic}", tip, width, lit=busy):
        session.notices.dismiss(topic)
        if busy:
            del session.jobs[topic]
        else:
            session.jobs[topic] = work(session)
