"""Helpers for the tests of sweeps."""

import csv
import html
import re
import shlex

from ferment.formats.csv_rows import write_csv
from ferment.formats.documents.sweep import read_sweep
from ferment.study.sweep.folder import RUNS, Folder, open_folder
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


def run_here(plan, out, most=None, measure=None, engine="reference"):
    """A sweep with no cluster."""
    job = Job.of(plan, engine, measure)
    with open_folder(out, plan, engine, measure) as folder:
        for run in list(folder.missing())[:most]:
            folder.add(run, perform(job, run, lambda: False))
        folder.sort_rows()
    return folder


def report_of(plan, out, measure=None):
    write_report(run_here(plan, out, measure=measure))
    return (out / "report.html").read_text("utf-8")


def commands_in(page):
    """The arguments of each command that replays a run."""
    return [shlex.split(html.unescape(text))[1:] for text in re.findall("<code>(.*?)</code>", page)]


def made_up(plan, out, result):
    """A folder of rows that no world made. `result(settings, run)` gives some columns, or None for a missing run."""
    out.mkdir(exist_ok=True)
    (out / RUNS).unlink(missing_ok=True)
    folder = Folder(out, plan, "reference", None)
    usual = dict.fromkeys(folder.columns, "") | {f"final_{name}": 1 for name in plan.numbers}
    usual |= {"steps": plan.file.steps, "outcome": "undecided", "final_width": 999, "final_height": 999}
    usual |= {name: 0 for name in ("final_invalid", "final_totals_from") if name in usual}
    rows = []
    for run in plan.runs():
        if (own := result(plan.cases[run.point - 1].settings, run)) is not None:
            rows.append(usual | plan.columns_of(run.point) | {"replicate": run.replicate, "seed": run.seed} | own)
    folder.manifest.note_columns({name: value for name, value in rows[0].items() if name not in usual})
    write_csv(out / RUNS, rows)
    return Folder(out, plan, "reference", None)
