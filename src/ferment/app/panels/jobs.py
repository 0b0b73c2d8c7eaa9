"""A button for work that takes many frames."""

from collections.abc import Callable, Iterator

from ferment.app.state.session import Session
from ferment.app.ui import widgets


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
    if widgets.button(f"{stop if busy else title}###{topic}", tip, width, highlighted=busy):
        session.notices.dismiss(topic)
        if busy:
            del session.jobs[topic]
        else:
            session.jobs[topic] = work(session)
