"""A whole sweep, from its file to its report: what the command and `ferment.sweep` both do."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ferment.core.search_path import as_rule_folder
from ferment.formats.documents.sweep import read_sweep, sweep_of_dict
from ferment.formats.library import built_in
from ferment.gl.context import exclusive
from ferment.models.cellwise.files import has_earlier_text
from ferment.models.cellwise.shipped import under_stored_text
from ferment.sources import Options
from ferment.study.sweep.batched.sizes import batches
from ferment.study.sweep.folder import MANIFEST, Folder, open_folder
from ferment.study.sweep.manifest import stored_model_text
from ferment.study.sweep.measuring import Measure
from ferment.study.sweep.plan import SweepPlan
from ferment.study.sweep.worker import Job
from ferment.util.errors import FermentError, counted, needs_extra
from ferment.util.paths import as_path, is_file
from ferment.util.progress import DelayedBar, ShowProgress

Progress = Callable[[str, int], AbstractContextManager[ShowProgress]]


@dataclass(frozen=True)
class Sweeper:
    """Where a sweep runs, and the callbacks through which it reports."""

    workers: int | None
    scheduler: str | None
    cancelled: Callable[[], bool] = lambda: False
    tell: Callable[[str], None] = lambda message: None
    progress: Progress = DelayedBar
    on_report: Callable[[Path, str], None] = lambda path, finding: None
    rule_folder: Any = None

    def run(self, file: Any, out: Path, engine: str | None, measure: Measure | None = None) -> Folder:
        """Run or resume a sweep file or a dict. Whatever stops it, the runs that have finished get their report."""
        if isinstance(file, Mapping):
            sweep = sweep_of_dict(file)
        else:
            path = as_path(file)
            sweep = read_sweep(path if is_file(path) else built_in("sweeps").get(str(file), path))
        if self.rule_folder is not None:
            sweep = replace(sweep, rule_folder=as_rule_folder(self.rule_folder))
        with under_stored_text(*stored_model_text(out / MANIFEST)):
            plan = exclusive(SweepPlan)(sweep)
        job = Job.of(plan, Options.parse({"engine": engine or plan.file.engine}).engine, measure)
        if not all(map(find_spec, ("distributed", "jinja2", "matplotlib"))):
            raise needs_extra("sweep", "ferment sweep")
        with open_folder(out, plan, job.engine, measure) as folder:
            if folder.done:
                self.tell(f"{folder.done:,} of {plan.total:,} runs are already in {out}.")
            if has_earlier_text(plan.model):
                self.tell(f"The sweep goes on under the earlier text of {plan.model.name} that {out} holds.")
            try:
                if folder.done < plan.total and not self.cancelled():
                    self._run_missing(folder, job)
            finally:
                if folder.done:
                    from ferment.study.sweep.report.page import write_report

                    folder.sort_rows()
                    self.on_report(*write_report(folder))
        return folder

    def _run_missing(self, folder: Folder, job: Job) -> None:
        from ferment.study.sweep.cluster import Dispatcher, connect, local_workers, pickle_job

        before = folder.done
        left = folder.plan.total - before
        workers = [] if self.scheduler else local_workers(self.workers, job.engine)[:left]
        pickled_job = pickle_job(job)
        self.tell(f"Running {left:,} runs on {self.scheduler or counted(len(workers), 'local worker')}.")
        with connect(self.scheduler, workers) as client, self.progress("Sweeping", left) as show_progress:
            dispatcher = Dispatcher(client, pickled_job, job.engine, self.cancelled, self.tell)

            def share() -> int:
                """Small enough that every worker has something to do. A local one may still be starting."""
                return -(-left // max(1, len(workers), dispatcher.worker_count))

            missing = batches(folder.plan, folder.missing(), job.engine, share, dispatcher.device)
            for run, result in dispatcher.results(missing):
                if result.measure_failed and not folder.done:  # the folder is then free for a mended one
                    raise FermentError(result.error)
                folder.add(run, result)
                show_progress(folder.done - before)
