import pytest

from ferment.models.life.gpu.sparse import staging


@pytest.fixture
def rounds(monkeypatch):
    """Gets each round that has any active regions."""
    seen = []
    real = staging.StagingAtlas.step

    def noted(atlas, planned, stored):
        seen.append(planned)
        return real(atlas, planned, stored)

    monkeypatch.setattr(staging.StagingAtlas, "step", noted)
    return seen
