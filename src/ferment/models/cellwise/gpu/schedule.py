"""The draws of one step, under some values of the parameters that say how often a phase runs."""

from ferment.models.cellwise.gpu.passes import Passes, Shader
from ferment.models.cellwise.header.header import Phase


class Schedule:
    def __init__(self, phases: list[tuple[Phase, int]], passes: Passes) -> None:
        """`phases` are as `Header.schedule` gives them."""
        runs = [phase for phase, times in phases for _ in range(times)]
        self.draws: list[tuple[str, Shader]] = [  # each with its phase's label
            (phase.label, (passes.later_phases if number else passes.first_phases)[phase.function])
            for number, phase in enumerate(runs)
        ]
        self.last_draws = {phase.label: number for number, phase in enumerate(runs)}
        self.first_phase, self.last_phase = runs[0].label, runs[-1].label
