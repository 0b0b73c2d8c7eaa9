"""Helpers for tests of the window's state that open no window."""

import math
import time

import ferment
from ferment.app.input.editor import Editor
from ferment.app.loop.frame_work import FrameWork
from ferment.app.state.pacer import Pacer
from ferment.app.state.session import Session
from ferment.core.simulation.edits import Paint
from ferment.gl.commands.meter import Budget
from ferment.gl.commands.queue import QUEUE
from ferment.sources import Options, from_source
from tests.support import GLIDER


def editor_on(source=None, **options):
    return Editor(Session(from_source(source, Options.parse({"engine": "reference", "seed": 1, **options}))))


def run(session, frames=math.inf):
    """Do frames' work until the world pauses and its counts are in, or for so many frames. Returns the generation."""
    work = FrameWork(session)
    deadline = time.monotonic() + 280  # only to end a test that hangs
    while frames > 0:
        work.run(Budget(0.01, 0.01), time.perf_counter(), dragging=False, hold=False)
        frames -= 1
        assert time.monotonic() < deadline and "error" not in session.notices.shown
        if not (session.pacer.playing or session.busy or QUEUE.reads):  # as the window's loop does
            break
    return session.simulation.generation


class FakeSimulation:
    """A simulation whose every pass takes the processor a known time, on a pretend clock."""

    def __init__(self, seconds_per_pass, monkeypatch):
        self.now, self.generation, self.cost = 0.0, 0, seconds_per_pass
        monkeypatch.setattr("time.perf_counter", lambda: self.now)
        self.pacer = Pacer()
        self.pacer.play(True)

    def advance(self, limit):
        self.now += self.cost
        self.generation += min(limit, 8)

    def frames(self, count, length):
        longest = 0
        for _ in range(count):
            began = self.now = self.now + length
            self.pacer.run(self, Budget(0.012, 0.012), self.now)
            longest = max(longest, self.now - began)
        return longest


def draw(session, x=5):
    session.edits.end_gesture()
    assert session.edits.apply(Paint(x, 5, GLIDER))
    session.edits.end_gesture()
    return cells_of(session)


def in_file(path):
    return ferment.load(path, engine="reference").cells().tolist()


def lose_history(session):
    """Make the world too large for undo, as one above 64 MiB is."""
    session.timeline.budget = 4
    session.timeline.forget()


def cells_of(session):
    return ferment.World(session.simulation).cells().tolist()
