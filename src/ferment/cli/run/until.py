"""--until: what ends a run early, what a checkpoint keeps of that, and what the summary says."""

from contextlib import closing
from typing import Any

from ferment.core.model.base import Capability, Model
from ferment.core.model.conditions import Condition, means_settled, parse_condition
from ferment.core.model.fields import Stats
from ferment.core.simulation.runner import Runner
from ferment.core.simulation.simulation import Simulation
from ferment.core.simulation.stop_checks import ConditionCheck, StopCheck
from ferment.core.world_spec import WorldSpec
from ferment.sources import start
from ferment.study.outputs.checkpoint import WAY_OUT, Checkpoints
from ferment.study.outputs.output import RunProgress, SavedSettling
from ferment.study.settling.cycle_check import CycleCheck, hashed_state
from ferment.study.settling.cycles import HashedState, require_deterministic
from ferment.study.settling.detector import SettleDetector
from ferment.study.settling.lifespan import Ending
from ferment.study.settling.proof import counts_cells
from ferment.util.errors import BadInput, at, counted


def read_condition(text: str | None, model: Model[Any]) -> Condition | None:
    """Check --until against a model. Returns its condition, if it is one."""
    if text is None:
        return None
    if means_settled(text):
        require_deterministic(model)
        return None
    with at("--until"):
        return parse_condition(text, model)


class Until:
    """This one ends no run early. Its subclasses each give the Runner a `detector` or a `check`."""

    detector: SettleDetector | None = None
    check: StopCheck[Any] | None = None

    @staticmethod
    def of(
        text: str | None,
        condition: Condition | None,
        simulation: Simulation,
        spec: WorldSpec,
        saved: Checkpoints | None,
    ) -> "Until":
        """`text` is the option, and `condition` is what `read_condition` made of it."""
        resumed = saved if saved and simulation.generation != saved.start else None
        if condition:
            return UntilCondition(simulation, condition, resumed)
        if text is None:
            return Until()
        if simulation.model.can(Capability.IDENTIFY):
            return UntilProved(simulation, spec, resumed)
        return UntilRepeated(simulation, resumed)

    def note(self, runner: Runner, progress: RunProgress) -> None:
        """Add what a run that resumes from the present generation must know."""

    def results(self, runner: Runner) -> Stats:
        return {}

    def remarks(self, runner: Runner) -> list[str]:
        return []

    def close(self) -> None:
        if self.detector:
            self.detector.close()


class UntilCondition(Until):
    check: ConditionCheck

    def __init__(self, simulation: Simulation, condition: Condition, resumed: Checkpoints | None) -> None:
        if resumed and (earlier := _progress_of(resumed).condition) != str(condition):
            made = f'with --until "{earlier}"' if earlier else "with no condition"
            cause = f"this run was made {made}, so {condition} may have held earlier in it"
            raise BadInput(f"{resumed.path}: {cause}. To go on from there, give it as the SOURCE. {WAY_OUT}")
        self.check = ConditionCheck(simulation, condition)

    def note(self, runner: Runner, progress: RunProgress) -> None:
        self.check.read()
        if not self.check.is_past_end:  # as it may be after a failure
            progress.condition = str(self.check.condition)

    def results(self, runner: Runner) -> Stats:
        return {"reached": runner.has_stopped}

    def remarks(self, runner: Runner) -> list[str]:
        condition = self.check.condition
        generation = runner.simulation.generation
        if runner.has_stopped:
            return [f"The condition {condition} was met at generation {generation:,}."]
        advice = " --steps waits longer." if generation >= runner.goal else ""
        return [f"The condition {condition} was not met by generation {generation:,}.{advice}"]


class UntilSettled(Until):
    def results(self, runner: Runner) -> Stats:
        return {"lifespan": runner.lifespan}

    def remarks(self, runner: Runner) -> list[str]:
        if runner.finished and runner.lifespan is None:
            return [f"It has not settled in {counted(runner.goal - runner.start, 'generation')}. --steps waits longer."]
        if runner.start and runner.lifespan == runner.start:
            return [f"It had settled when the run began, so its lifespan is {runner.start:,} or less."]
        return []


class UntilRepeated(UntilSettled):
    """Until a model file's state repeats."""

    check: CycleCheck

    def __init__(self, simulation: Simulation, resumed: Checkpoints | None) -> None:
        self.check = CycleCheck(simulation, _earlier_states(simulation, resumed) if resumed else ())

    def note(self, runner: Runner, progress: RunProgress) -> None:
        self.check.read()
        if not self.check.is_past_end:
            progress.states = [(state.fields.hex(), state.counts) for state in self.check.states_so_far()]

    def remarks(self, runner: Runner) -> list[str]:
        found = [] if runner.lifespan is None else [f"Its fields repeat from generation {runner.lifespan:,} on."]
        return super().remarks(runner) or found


class UntilProved(UntilSettled):
    """Until Life is proved to have settled."""

    detector: SettleDetector

    def __init__(self, simulation: Simulation, spec: WorldSpec, resumed: Checkpoints | None) -> None:
        self.detector = _resumed_detector(simulation, spec, resumed) if resumed else SettleDetector(simulation)

    def note(self, runner: Runner, progress: RunProgress) -> None:
        populations = self.detector.populations_before(runner.simulation.generation)
        lifespan = runner.lifespan if runner.has_stopped else None
        progress.settling = SavedSettling(populations=populations, lifespan=lifespan, by_proof=True)

    def remarks(self, runner: Runner) -> list[str]:
        remarks = super().remarks(runner)
        if not remarks and (tracker := self.detector.tracker) and runner.lifespan == tracker.first > tracker.start:
            return [f"The checkpoint remembered no earlier populations, so the lifespan is {tracker.first:,} or less."]
        return remarks


def _progress_of(resumed: Checkpoints) -> RunProgress:
    return resumed.earlier or RunProgress()


def _not_until_settled(resumed: Checkpoints) -> BadInput:
    cause = "this run was made without --until-settled, so its lifespan is not known"
    return BadInput(f"{resumed.path}: {cause}. {WAY_OUT}")


def _earlier_states(simulation: Simulation, resumed: Checkpoints) -> list[HashedState]:
    """Return the states that a checkpoint has saved from before its own generation."""
    if (saved := _progress_of(resumed).states) is None:
        raise _not_until_settled(resumed)
    states = [HashedState(bytes.fromhex(fields), counts) for fields, counts in saved]
    if states and states.pop() != hashed_state(simulation).get():
        cause = "this run's hashes are of another engine or version of Ferment, so a repeat could be missed"
        raise BadInput(f"{resumed.path}: {cause}. Resume it with the same one, or name another file.")
    return states


def _resumed_detector(simulation: Simulation, spec: WorldSpec, resumed: Checkpoints) -> SettleDetector:
    """Make a detector with the populations that a checkpoint has saved."""
    if (seen := _progress_of(resumed).settling) is None:
        raise _not_until_settled(resumed)
    if not seen.by_proof:
        seen = SavedSettling(populations=seen.populations)
        if not counts_cells(simulation.parameters.parsed_rule):
            seen = SavedSettling(populations=[]) if resumed.in_place else _replay_populations(spec, simulation)
    detector = SettleDetector(simulation, resumed.start, seen.populations)
    if seen.lifespan is not None:
        detector.ending = Ending(simulation.generation, seen.lifespan)
    return detector


def _replay_populations(spec: WorldSpec, resumed: Simulation) -> SavedSettling:
    """Work out the populations before a checkpoint that lacks usable ones, by running from the start once more."""
    with closing(start(spec.with_setup(seed=resumed.setup.seed))) as again, closing(SettleDetector(again)) as detector:
        runner = Runner(again, resumed.generation - again.generation, detector=detector)
        for _ in runner.stops(None):
            pass
        return SavedSettling(populations=detector.populations_before(resumed.generation), lifespan=runner.lifespan)
