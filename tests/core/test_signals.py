from tests.support import python

# Windows is played by a thread that calls the handler, and ends the process as soon as that returns.
CLOSED_CONSOLE = """
import ctypes, os, sys, threading, time
from unittest import mock
from ferment.util.signals import interruption

with mock.patch.object(sys, "platform", "win32"):
    ctypes.windll, ctypes.WINFUNCTYPE = mock.Mock(), ctypes.CFUNCTYPE
    with interruption():
        (handler, adds), _ = ctypes.windll.kernel32.SetConsoleCtrlHandler.call_args
print(adds, handler(2), flush=True)
with interruption(lambda: print("woken", flush=True)) as asked:
    print(handler(0), asked.is_set(), flush=True)
    threading.Thread(target=lambda: os._exit(7 * handler(2))).start()
    asked.wait()
time.sleep(0.2)
print("saved", flush=True)
"""


def test_a_closed_windows_console_waits_for_the_work_to_be_saved():
    done = python("-c", CLOSED_CONSOLE)
    assert (done.stdout.splitlines(), done.returncode) == (["True 0", "0 False", "woken", "saved"], 7), done.stderr
