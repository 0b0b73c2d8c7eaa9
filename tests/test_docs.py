"""The docs' reference tables come from the declarations. To rewrite them: python -m tests.test_docs"""

import re

import pytest

from ferment.models import MODELS
from tests.support import ROOT

TABLE = re.compile(r"\| Parameter \|.*\n(?:\|.*\n)*")


def parameter_table(model):
    rows = ["| Parameter | Group | Default | Range | Meaning |", "|---|---|---|---|---|"]
    for s in model.parameters.settings().values():
        allowed = "text" if s.type is str else f"{s.least} to {s.most}" + ", whole" * (s.type is int)
        rows.append(f"| `{s.name}` | {s.group} | {s.default} | {allowed} | {s.help} |")
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize("name", MODELS)
def test_the_parameter_table_is_current(name):
    assert TABLE.search((ROOT / f"docs/{name}.md").read_text("utf-8"))[0] == parameter_table(MODELS[name])


if __name__ == "__main__":
    for name, model in MODELS.items():
        page = ROOT / f"docs/{name}.md"
        page.write_text(TABLE.sub(parameter_table(model), page.read_text("utf-8")), "utf-8")
