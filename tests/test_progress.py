"""A script's long calls show a bar in a terminal, and never in a pipe. The notebook's bar is in tests/notebook."""

import os
import pty
import subprocess
import sys

import pytest

from tests.support import python

CALLS = """
import ferment
from ferment.util import progress
progress.DELAY = {delay}
world = ferment.life(size=16, seed=1, engine="reference")
world.step(7)
world.run(8)
worlds = ferment.batch(size=16, seed=[1, 2], engine="reference")
worlds.step(9)
worlds.run(11, every=2)
world.record({film!r}, steps=12, size=16)
print("done")
"""


def in_terminal(code, **environment):
    ours, theirs = pty.openpty()
    variables = {**os.environ, "TERM": "xterm", "NO_COLOR": "1", **environment}
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=theirs, env=variables) as script:
        os.close(theirs)
        written = b""
        with pytest.raises(OSError):  # which is how a terminal ends
            while True:
                written += os.read(ours, 4096)
        os.close(ours)
        assert script.stdout.read() == b"done\n"
    return written.decode()


def test_a_call_that_lasts_has_a_bar_in_a_terminal(tmp_path):
    written = in_terminal(CALLS.format(delay=0, film=str(tmp_path / "a.gif")))
    for words in ("Stepping", "Running", "Recording", "/7", "/8", "/9", "/11", "/12"):
        assert words in written


def test_a_short_call_has_none_and_nor_has_any_if_they_are_turned_off(tmp_path):
    assert in_terminal(CALLS.format(delay=1e6, film=str(tmp_path / "a.gif"))) == ""
    assert in_terminal(CALLS.format(delay=0, film=str(tmp_path / "a.gif")), FERMENT_NO_PROGRESS="1") == ""


def test_a_pipe_gets_none_even_if_colours_are_forced(tmp_path):
    result = python("-c", CALLS.format(delay=0, film=str(tmp_path / "a.gif")), FORCE_COLOR="1")
    assert (result.stdout, result.stderr) == ("done\n", "")
