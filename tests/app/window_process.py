"""The pytest side of the tests that use the real window. driver.py is the other side.

A window cannot follow a headless context, so such a test runs in another process. Starting one and linking its shaders
takes longer than most tests, so each pytest worker keeps one. Every test still gets a new Application, with its own
folders and settings; only the desktop's window, its OpenGL context and the compiled programs live on.
"""

import contextlib
import json
import os
import select
import subprocess
import sys
import tempfile

import psutil
import pytest

from tests.support import ROOT

TIME_LIMIT = 280  # seconds, only to end a test that hangs


class WindowProcess:
    def __init__(self, display, *arguments):
        self._arguments = arguments  # for driver.py
        self._display = display
        self._process = self._output = None

    def run(self, scene, folder):
        """Run `scene(driver, folder)` with this process's XDG folders, and fail the test if it fails."""
        if self._process is None:
            self._start()
        folders = {name: value for name, value in os.environ.items() if name.endswith("_HOME") and "XDG_" in name}
        passed = False
        try:
            print(json.dumps([scene.__module__, scene.__name__, str(folder), folders]), file=self._process.stdin)
            self._process.stdin.flush()
            answered = select.select([self._process.stdout], [], [], TIME_LIMIT)[0]
            answer = self._process.stdout.readline() if answered else ""
            output = self._output.read().decode(errors="replace")
            passed = answer == "passed\n" and "Traceback" not in output
        finally:
            if not passed:  # the next test must not inherit what went wrong
                self._kill()
                self.close()
        if not passed:
            pytest.fail(output + ("" if answered else f"It took over {TIME_LIMIT} s."), pytrace=False)

    def close(self):
        """End the process, and return its exit status."""
        process, self._process = self._process, None
        if process is None:
            return 0
        with self._output, process:
            process.communicate(timeout=TIME_LIMIT)
        return process.returncode

    def _kill(self):
        parent = psutil.Process(self._process.pid)
        for each in [*parent.children(recursive=True), parent]:
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()

    def _start(self):
        desktop = {"DISPLAY": self._display, "XDG_SESSION_TYPE": "wayland"}  # as under XWayland, where more goes wrong
        with tempfile.NamedTemporaryFile() as log:
            self._output = open(log.name, "rb")  # noqa: PTH123, SIM115 (`close` closes it)
            self._process = subprocess.Popen(
                [sys.executable, "-m", "tests.app.driver", *self._arguments],
                cwd=ROOT,
                env=os.environ | desktop,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )


def in_window(scene):
    """Turn `scene(window, folder)` into a test that runs in the worker's window process."""

    def test(window_process, tmp_path):
        window_process.run(scene, tmp_path)

    test.scene = scene
    return test


def in_new_process(scene):
    """Like `in_window`, but with a process and a window of its own.

    It is for a test that needs nothing to have been compiled or timed yet, or that leaves patches behind.
    """

    def test(forking_window_process, tmp_path):
        forking_window_process.run(scene, tmp_path)

    test.scene = scene
    return test
