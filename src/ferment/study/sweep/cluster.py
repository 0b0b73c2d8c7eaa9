"""Hands runs to a Dask cluster, a few at a time, and takes their results back."""

import itertools
import logging
import os
import pickle
import queue
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, wait
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle
import dask
from dask.system import CPU_COUNT
from distributed import Client, Future, KilledWorker, LocalCluster, Reschedule, get_worker

from ferment.gl.cards import list_cards
from ferment.gl.device import SOFTWARE, DeviceProfile, default_profile
from ferment.study.sweep import worker
from ferment.study.sweep.plan import Run
from ferment.study.sweep.worker import Job, Result
from ferment.util.errors import BadInput, FermentError, quoted
from ferment.util.paths import real_path

MAX_DEFAULT_WORKERS = 8  # in software
CONNECT_SECONDS = 10
POLL_SECONDS = 0.2
LOST = "lost the connection to the scheduler. The finished runs are kept, and the same command resumes."
KILLED_WORKERS = "it killed every worker that tried it, perhaps for lack of memory."
# Ctrl-C and a hang-up reach every process in the terminal, and they are the sweep's to handle.
IGNORE_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"
SET_ENVIRONMENT = "import os\ndef dask_setup(worker): os.environ.update({!r}[worker.name])"  # its name is its number
SPAWN = {"distributed.worker.multiprocessing-method": "spawn"}  # a fork of a process that has used OpenGL hangs

Environment = dict[str, str]


def local_workers(count: int | None, engine: str) -> list[Environment]:
    """Return what sets each local worker apart. With no `count` there is one for each card, or else for each core."""
    cards = list_cards() if engine == "gpu" else []
    count = count or len(cards) or min(CPU_COUNT, MAX_DEFAULT_WORKERS)
    return list(itertools.islice(itertools.cycle(cards or [{}]), count))


def pickle_job(job: Job) -> bytes:
    """Pickle a job for the workers. A `measure` from a script or a notebook is sent with its code."""
    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise BadInput(f"measure cannot be sent to the workers: {error}. Open such things inside it.") from None


@contextmanager
def connect(scheduler: str | None, workers: list[Environment]) -> Iterator[Client]:
    """Connect to an existing scheduler, or else start a local cluster that lives as long as the block."""
    with ExitStack() as stack:
        logging.disable()  # Dask logs tracebacks for what is handled here
        stack.callback(logging.disable, logging.NOTSET)
        stack.enter_context(dask.config.set(SPAWN))
        address: Any = scheduler
        if scheduler is None:
            stack.enter_context(_hiding_the_script())
            with _holding_signals_back():
                address = stack.enter_context(_local_cluster(workers))
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            cause = "nothing answered" if isinstance(error, OSError) else str(error)
            raise (FermentError if isinstance(error, OSError) else BadInput)(
                f"--scheduler {quoted(scheduler)}: cannot connect: {cause}. Give the address that "
                '"dask scheduler" prints, such as tcp://HOST:8786.'
            ) from None
        stack.callback(client.close)
        yield client


def _local_cluster(environments: list[Environment]) -> LocalCluster:
    workers = len(environments)
    real_path(Path())  # workers start in the working folder, so say if it is gone
    # Mesa's software renderer would start a thread for every core in every worker.
    threads = os.environ.get("LP_NUM_THREADS", str(CPU_COUNT // workers if 2 * workers <= CPU_COUNT else 0))
    try:
        return LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            silence_logs=logging.CRITICAL + 1,
            preload=[IGNORE_CTRL_C, SET_ENVIRONMENT.format(environments)],
            env={"LP_NUM_THREADS": threads},
        )
    except (OSError, RuntimeError) as error:
        raise FermentError(f"cannot start {workers} local workers: {error}.") from None


@contextmanager
def _hiding_the_script() -> Iterator[None]:
    """Hide the user's script from spawned workers. With no __main__ guard they would run it again, sweep and all."""
    script = vars(sys.modules["__main__"])
    hidden: dict[str, Any] = {name: script.pop(name) for name in ("__file__", "__spec__") if name in script}
    script["__spec__"] = None
    try:
        yield
    finally:
        script.update(hidden)


@contextmanager
def _holding_signals_back() -> Iterator[None]:
    """Block Ctrl-C and hang-ups, so that workers started in the block never get them. We get them afterwards."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP})
    try:
        resource_tracker.ensure_running()  # starting it lets Ctrl-C through again, so that comes first
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Sent(NamedTuple):
    runs: list[Run]
    future: "Future[Any]"
    address: str | None  # of the worker that it is meant for. Another takes it if that one is lost


class Dispatcher:
    """Sends batches of runs to a cluster's workers, and checks each worker that joins."""

    def __init__(
        self,
        client: Client,
        pickled_job: bytes,
        engine: str,
        cancelled: Callable[[], bool],
        tell: Callable[[str], None],
    ) -> None:
        """`pickled_job` is what `pickle_job` returns."""
        self._client = client
        self._pickled_job = pickled_job
        self._engine = engine
        self._cancelled = cancelled
        self._tell = tell
        self._workers: set[str] | None = None
        self._renderers: set[str] = set()
        self._next_worker_check = 0.0
        self._order = itertools.count(step=-1)

    @property
    def worker_count(self) -> int:
        return len(self._workers or ())

    def device(self) -> DeviceProfile:
        """The kind of device that all the workers so far have, or else software."""
        profiles = set(map(default_profile, self._renderers))
        return profiles.pop() if len(profiles) == 1 else SOFTWARE

    def results(self, batches: Iterator[list[Run]]) -> Iterator[tuple[Run, Result]]:
        """Yield each run with its result as it finishes, until all have or the sweep is cancelled."""
        try:
            self._check_workers()
            # As a task, and not scattered, it can be made again if the workers that hold it are lost.
            self._shared = self._client.submit(pickle.loads, self._pickled_job, pure=False)
            suspects: list[Run] = []
            for runs, results in self._stream(batches, lambda: 2 * self.worker_count + 1):
                if results:
                    yield from zip(runs, results, strict=True)
                else:
                    suspects += runs
            # Dask gives up on all that waited on a dying worker. Alone, only the run that kills it fails.
            for runs, results in self._stream(([run] for run in suspects), lambda: 1):
                yield runs[0], results[0] if results else Result(error=KILLED_WORKERS)
        except (OSError, CancelledError):
            if not self._cancelled():  # the signal may have reached the workers too
                raise FermentError(LOST) from None

    def _stream(
        self, batches: Iterator[list[Run]], max_pending: Callable[[], int]
    ) -> Iterator[tuple[list[Run], list[Result] | None]]:
        finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        pending: dict[Any, _Sent] = {}
        while not self._cancelled():
            self._check_workers()
            for runs in itertools.islice(batches, max(0, max_pending() - len(pending))):
                sent = self._send(runs, Counter(each.address for each in pending.values()))
                pending[sent.future.key] = sent
                sent.future.add_done_callback(finished.put)
            if not pending:
                return
            try:
                sent = pending.pop(finished.get(timeout=POLL_SECONDS).key)
            except queue.Empty:
                continue
            future = sent.future
            try:
                result = future.result(timeout=CONNECT_SECONDS)
            except TimeoutError:  # its worker died with the result, and another will run it again
                pending[future.key] = sent
                future.add_done_callback(finished.put)
                continue
            except KilledWorker:
                result = None
            except Exception as error:
                self._check_workers(now=True)  # a worker that has just joined may be why
                raise FermentError(LOST if future.cancelled() else f"a worker failed: {error!r}.") from None
            if isinstance(result, str):
                raise _refusal(result)
            future.release()
            yield sent.runs, result

    def _send(self, runs: list[Run], load: Counter[str | None]) -> _Sent:
        """Send runs to the least busy worker. Dask would fill one worker's threads first, but only one has OpenGL."""
        address = min(self._workers or (), key=lambda each: load[each], default=None)
        task = _task, worker.build(), self._shared, pickle.dumps(runs)
        future = self._client.submit(
            *task, pure=False, priority=next(self._order), workers=address, allow_other_workers=address is not None
        )
        return _Sent(runs, future, address)

    def _check_workers(self, *, now: bool = False) -> None:
        """Check the workers that have joined since last time."""
        if not now and time.monotonic() < self._next_worker_check:
            return
        if self._client.status != "running":
            raise FermentError(LOST)
        present = set(self._client.nthreads())
        if not present and self._workers != present:
            self._tell("The scheduler has no workers. Waiting for one.")
        for address in present - (self._workers or set()):
            answer = self._client.run(worker.greet, self._engine, workers=[address], on_error="return").get(address)
            if isinstance(answer, dict) and answer["build"] != worker.build():
                raise _refusal(f"{address} has {answer['build']}")
            if isinstance(answer, dict) and "problem" in answer:
                advice = answer["problem"].replace("ferment run", "ferment sweep")
                raise FermentError(f"the worker {address} cannot run this sweep: {advice}")
            if isinstance(answer, ImportError | AttributeError | TypeError):
                raise _refusal(f"{address} has no Ferment or another ({answer})")
            if isinstance(answer, dict):
                self._renderers.add(answer["renderer"])
        self._workers = present
        self._next_worker_check = time.monotonic() + 1


def _refusal(fault: str) -> FermentError:
    return FermentError(
        f"a worker is refused: {fault}, and this is {worker.build()}. Install the same there, or stop it."
    )


def _task(build: str, job: Job, runs: bytes) -> list[Result] | str:
    """Perform runs on a worker. It may have joined since the last check, so it returns a complaint if it differs."""
    host = get_worker()
    stop = threading.Event()
    if build != worker.build():
        return f"{host.address} has {worker.build()}"
    worker.open_driver(job.engine)
    key = host.get_current_task()
    work = worker.THREAD.submit(worker.perform_all, job, pickle.loads(runs), stop.is_set)
    while not wait([work], POLL_SECONDS).done:
        task = host.state.tasks.get(key)
        if task is None or task.state == "cancelled" or host.status.name.startswith("clos"):
            stop.set()  # or a sweep that has ended would keep the worker busy
    if stop.is_set():
        raise Reschedule
    return work.result()
