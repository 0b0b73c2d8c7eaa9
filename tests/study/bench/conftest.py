import pytest

from ferment.study.bench import batches, copying, sizing
from ferment.study.bench.full import patterns, timer
from ferment.study.bench.quick import measure
from ferment.study.bench.sizing import Load


@pytest.fixture
def briefly(monkeypatch, on_device):
    """Any timing is long enough, so that no result depends on the clock."""
    on_device()  # which is then not measured
    for module in (timer, patterns, measure, batches):
        monkeypatch.setattr(module, "WARM_UP", 0)
    monkeypatch.setattr(sizing, "LONG_ENOUGH", 1e-12)
    monkeypatch.setattr(sizing, "PATIENCE", float("inf"))
    for module in (measure, batches):
        monkeypatch.setattr(module, "ROUNDS", 1)
    monkeypatch.setattr(measure, "GOLLY_SECONDS", 600)
    monkeypatch.setattr(copying, "LEAST", Load(64, 1))
