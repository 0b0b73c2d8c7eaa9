"""Sizing by time, on machines that are only formulas."""

import pytest

from ferment.study.bench.quick.cases import GROWTHS
from ferment.study.bench.sizing import LONG_ENOUGH, PATIENCE, Load, size_by_time
from ferment.util.errors import OutOfRoom

LIFE = GROWTHS[0]
LEAST, MOST = Load(LIFE.case.size.width, LIFE.case.steps), Load(LIFE.largest_side, LIFE.most_steps)


class Machine:
    def __init__(self, cells_per_second, *, compile_seconds=0, largest_side=1 << 30):
        self.cells_per_second = cells_per_second
        self.compile_seconds = compile_seconds  # at each new size, where another stepper may take over
        self.largest_side = largest_side
        self.now = 0
        self.loads = []

    def steady(self, load):
        return load.steps * max(10e-6, load.side**2 / self.cells_per_second)  # the host takes 10 µs a step

    def seconds_for(self, load):
        if load.side > self.largest_side:
            raise OutOfRoom("there is no room.", "Use a smaller size.")
        seconds = self.steady(load) + self.compile_seconds * all(load.side != each.side for each in self.loads)
        self.loads.append(load)
        self.now += seconds
        return seconds

    def size(self, most=MOST, warm_up=1):
        return size_by_time(self.seconds_for, LEAST, most, warm_up=warm_up, clock=lambda: self.now)


@pytest.mark.parametrize(("speed", "side"), [(1e9, 1024), (3e10, 4096), (1e12, 32768), (3e13, 65536)])
@pytest.mark.parametrize("compile_seconds", [0, 0.7])
def test_every_machine_gets_a_timing_of_about_one_length(speed, side, compile_seconds):
    machine = Machine(speed, compile_seconds=compile_seconds)
    load, note = machine.size()
    assert (load.side, note) == (side, "")
    assert LONG_ENOUGH <= machine.steady(load) < 2 * LONG_ENOUGH
    assert 1 <= machine.loads.count(load) * machine.steady(load) < 2


def test_a_row_of_one_size_grows_only_in_steps():
    assert Machine(1e12).size(Load(0, 1 << 20)).load == Load(LEAST.side, 32768)


def test_a_machine_that_takes_no_time_stops_at_the_limits():
    machine = Machine(1e30)
    assert machine.size().load == MOST
    assert len(machine.loads) < 20


def test_a_grid_that_does_not_fit_is_given_up_for_more_steps():
    assert Machine(3e13, largest_side=16384).size() == (Load(16384, MOST.steps), "there is no room.")
    with pytest.raises(OutOfRoom):
        Machine(3e13, largest_side=100).size()


def test_slow_compiling_ends_the_sizing_with_a_note():
    machine = Machine(3e13, compile_seconds=5)
    load, note = machine.size()
    assert load == machine.loads[-1] and "took over" in note
    assert machine.now < PATIENCE + 5
