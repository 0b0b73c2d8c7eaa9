import pytest

from tests.app.window_process import WindowProcess


def kept_until_the_end(process):
    yield process
    assert process.close() == 0


@pytest.fixture(scope="session")
def window_process(display):
    yield from kept_until_the_end(WindowProcess(display))


@pytest.fixture(scope="session")
def forking_window_process(display):
    yield from kept_until_the_end(WindowProcess(display, "isolated"))
