import pytest

from tests.app.window_process import WindowProcess


@pytest.fixture(scope="session")
def window_process(display):
    process = WindowProcess(display)
    yield process
    assert process.close() == 0
