"""Helpers for the tests of sweeps."""

import csv

from ferment.formats.documents.sweep import read_sweep
from ferment.study.sweep.folder import open_folder
from ferment.study.sweep.plan import SweepPlan
from ferment.study.sweep.report.page import write_report
from ferment.study.sweep.worker import Job, perform

CROWD = """\
source: revolution
size: 24x21
steps: 40
replicates: 3
seed: 1
set: {white_density: 0.2, cluster_density: 0.012, dominance: 0.5}
vary:
  fear_factor: [0, 4]
  spawn_chance: {from: 0, to: 100%, count: 2}
"""


def sweep_file(folder, text, name="sweep.yaml"):
    (folder / name).write_text(text, "utf-8")
    return folder / name


def plan_of(folder, text):
    return SweepPlan(read_sweep(sweep_file(folder, text)))


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def run_here(plan, out, most=None, measure=None):
    """A sweep with no cluster, on the reference engine."""
    job = Job.of(plan, "reference", measure)
    with open_folder(out, plan, "reference", measure) as folder:
        for run in list(folder.missing())[:most]:
            folder.add(run, perform(job, run, lambda: False))
        folder.sort_rows()
    return folder


def report_of(plan, out, measure=None):
    write_report(run_here(plan, out, measure=measure))
    return (out / "report.html").read_text("utf-8")
