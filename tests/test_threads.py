"""Any thread may use a world. Each test has its own process, since the thread that runs tests keeps the context."""

import pytest

from tests.support import python

MANY_THREADS = """
import copy, pickle, threading
from concurrent.futures import ThreadPoolExecutor
import ferment

def work(seed):
    with ferment.life(size=(45, 31), seed=seed) as world, ferment.batch(size=(45, 31), seed=[seed, 99]) as worlds:
        for _ in range(10):
            world.step(3)
            worlds.step(3)
        expected = ferment.life(size=(45, 31), seed=seed, engine="reference")
        expected.step(30)
        copies = pickle.loads(pickle.dumps(world)), copy.copy(world)
        for cells in (world.cells(), worlds.cells()[0], *(each.cells() for each in copies)):
            assert cells.any() and (cells == expected.cells()).all()
        assert world.image(40).getextrema() != ((0, 0),) * 3
        return world.stats()["population"]

first = threading.Thread(target=work, args=[0])  # which opens the context, and ends
first.start()
first.join()
with ThreadPoolExecutor(4) as pool:
    assert list(pool.map(work, range(8))) == [work(seed) for seed in range(8)]

    shared = ferment.load("glider")
    list(pool.map(lambda _: shared.step(), range(400)))
    assert (shared.generation, shared.bounds) == (400, (100, 100, 3, 3))
    assert pool.submit(ferment.identify, shared).result()["period"] == 4
    assert pool.submit(ferment.census, shared).result() == {"xq4_153": 1}
    assert pool.submit(ferment.verify, shared, 2).result() is None
print("agreed")
"""


def test_threads_make_use_and_share_worlds():
    result = python("-c", MANY_THREADS)
    assert (result.stdout, result.stderr) == ("agreed\n", "")


def test_so_they_do_with_a_context_of_the_kind_that_windows_and_macos_have(display):
    without_egl = "from ferment.gl import context\ncontext._open_best_device = lambda reasons: None\n"
    result = python("-c", without_egl + MANY_THREADS, DISPLAY=display)
    assert (result.stdout, result.stderr) == ("agreed\n", "")


def test_a_call_that_fails_or_is_interrupted_leaves_the_context_to_other_threads():
    code = """
import signal, threading, ferment
world = ferment.life(size=64, seed=1)
world.step()
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.2)
for call, error in ((lambda: world.step(10**12), KeyboardInterrupt), (lambda: world.field("no"), ferment.FermentError)):
    try:
        call()
    except error:
        thread = threading.Thread(target=lambda: print(world.cells().any()))
        thread.start()
        thread.join()
"""
    assert python("-c", code).stdout == "True\nTrue\n"


@pytest.mark.parametrize("busy", [False, True], ids=["at rest", "while another thread steps"])
def test_a_forked_process_gets_an_error_and_can_use_the_reference(busy):
    code = f"""
import os, threading, time, ferment
world = ferment.life(size=64, seed=1)
world.step()
if {busy}:
    threading.Thread(target=world.step, args=[10**12], daemon=True).start()
    while world.generation == 1:
        time.sleep(0.01)
if os.fork() == 0:
    for call in (world.cells, world.step, lambda: ferment.life(size=8)):
        try:
            call()
        except ferment.FermentError as error:
            print("spawn" in str(error))
    print(ferment.load("glider", engine="reference").run(4)["population"][-1], flush=True)
    os._exit(0)
os.wait()
os._exit(0)
"""
    assert python("-c", code).stdout == "True\nTrue\nTrue\n5\n"


@pytest.mark.slow
def test_a_sweep_runs_from_a_thread_and_its_measure_may_use_threads(tmp_path):
    code = """
from concurrent.futures import ThreadPoolExecutor
import ferment

def measure(world):
    with ThreadPoolExecutor(1) as pool:
        return {"counted": int(pool.submit(world.cells).result().sum())}

if __name__ == "__main__":
    world = ferment.life(size=16, seed=1)
    plan = {"source": "life", "size": 32, "steps": 5, "replicates": 3, "seed": 1}
    with ThreadPoolExecutor(1) as pool:
        runs = pool.submit(ferment.sweep, plan, "out", measure, workers=1).result()
    print((runs["counted"] == runs["final_population"]).tolist(), world.cells().any())
"""
    (tmp_path / "script.py").write_text(code)
    result = python("script.py", cwd=tmp_path)
    assert result.stdout == "[True, True, True] True\n", result.stderr
