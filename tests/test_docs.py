"""The docs' examples run, and their tables come from the declarations. To rewrite those: python -m tests.test_docs"""

import re
import shlex
from pathlib import Path

import pytest

import ferment
from ferment.models import MODELS
from tests.support import ROOT, cli

TABLE = re.compile(r"\| Parameter \|.*\n(?:\|.*\n)*")
EXAMPLE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")
PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if "```" in page.read_text("utf-8")]
MOST_STEPS = 12


def parameter_table(model):
    rows = ["| Parameter | Group | Default | Range | Meaning |", "|---|---|---|---|---|"]
    for s in model.parameters.settings().values():
        allowed = "text" if s.type is str else f"{s.least} to {s.most}" + ", whole" * (s.type is int)
        rows.append(f"| `{s.name}` | {s.group} | {s.default} | {allowed} | {s.help} |")
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize("name", MODELS)
def test_the_parameter_table_is_current(name):
    assert TABLE.search((ROOT / f"docs/{name}.md").read_text("utf-8"))[0] == parameter_table(MODELS[name])


def shortened(example):
    return re.sub(r"(--steps |steps: )([0-9]+)", lambda match: f"{match[1]}{min(int(match[2]), MOST_STEPS)}", example)


def run_commands(example):
    for line in example.splitlines():
        program, *words = shlex.split(line)
        if program == "ferment":
            result = cli(*words)
            assert (result.status, "warning" in result.err) == (0, False), (line, result.err)
        else:  # an install, which CI makes in just these words
            assert line.partition(" && .venv/bin/ferment")[0].removesuffix(" .") in (ROOT / ".ci/run").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, example in EXAMPLE.findall(page.read_text("utf-8")):
        if language == "python":
            exec(example, {})
        elif language == "yaml" and "source:" in example:
            Path("sweep.yaml").write_text(shortened(example))  # for the command that follows
        elif language == "yaml":
            Path("scenario.yaml").write_text(example)
            assert ferment.load("scenario.yaml").stats()["population"] > 0
        elif language == "sh" and "HOST" not in example:  # test_sweep_cluster.py has a real scheduler
            run_commands(shortened(example))
        else:
            assert language in ("sh", "bat"), "no test knows how to run this example"


if __name__ == "__main__":
    for name, model in MODELS.items():
        page = ROOT / f"docs/{name}.md"
        page.write_text(TABLE.sub(parameter_table(model), page.read_text("utf-8")), "utf-8")
