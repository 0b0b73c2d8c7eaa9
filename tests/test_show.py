"""`World.show`, from a script that has already used OpenGL."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

import ferment
from tests.support import wait_until, whole_state

SCRIPT = """
import ferment, signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background starts with it ignored
world = ferment.life(size=(45, 31), seed=1, density=0)
world.paint(3, 3, [[1, 1, 1]])
world.step(2)
try:
    world.show()
except KeyboardInterrupt:
    print("interrupted")
print(world.generation, world.stats()["population"])
world.step()
print(world.generation)
"""


@contextmanager
def shown(display):
    """Yield the script's process, and a function that runs xdotool on its window."""
    environment = {**os.environ, "DISPLAY": display}

    def xdotool(*words):
        return subprocess.run(["xdotool", *map(str, words)], env=environment, capture_output=True, text=True).stdout

    command = [sys.executable, "-c", SCRIPT]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as script:
        try:
            wait_until(lambda: xdotool("search", "--onlyvisible", "--name", "Life . Ferment|Life ... Ferment"), script)
            window = xdotool("search", "--onlyvisible", "--name", "Ferment").split()[0]
            xdotool("windowfocus", "--sync", window, "mousemove", "--window", window, 760, 380)
            yield script, xdotool
        finally:
            if script.poll() is None:
                for each in [*psutil.Process(script.pid).children(), script]:
                    each.kill()


def test_the_world_comes_back_as_it_was_left_and_no_question_is_asked(display):
    with shown(display) as (script, xdotool):
        for words in (["key", "n"], ["click", 1], ["keydown", "ctrl", "sleep", 0.2, "key", "q", "keyup", "ctrl"]):
            time.sleep(1.5)
            xdotool(*words)
        assert script.communicate(timeout=60)[0] == "3 4\n4\n"


def test_ctrl_c_closes_the_window_and_keeps_the_world(display):
    with shown(display) as (script, _):
        script.send_signal(signal.SIGINT)
        assert script.communicate(timeout=60)[0] == "interrupted\n2 3\n3\n"


def test_with_no_display_it_says_so_and_the_world_goes_on(monkeypatch):
    monkeypatch.setenv("DISPLAY", "")
    world = ferment.load("brittle", size=(33, 21))
    before = whole_state(world)
    with pytest.raises(ferment.FermentError, match=r"DISPLAY is not set.*widget.*as it was before"):
        world.show()
    assert whole_state(world) == before
