"""The rule explorer's small worlds: which rules they run, how each behaves, and their cells as time passes."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from random import Random
from typing import Literal, NamedTuple

import numpy as np

from ferment.app.state.jobs import Jobs
from ferment.app.state.starts import WorldStarter
from ferment.app.undo.timeline import Timeline
from ferment.core.hash_rng import checked_seed
from ferment.geometry.grid import Cells, Size
from ferment.models import MODELS
from ferment.models.life.rules.notation import parse_rule, rule_text
from ferment.models.life.rules.rule import Rule
from ferment.models.life.rules.tables.table import Table
from ferment.models.life.rules.variations import neighbours, random_rules
from ferment.sources import Options, from_model
from ferment.study.batch.worlds import Worlds
from ferment.util.work import finish

RuleSet = Literal["Neighbours", "Random", "Favourites"]
BEHAVIOURS = ("lively", "settles", "boils", "dies")  # in the order that they are shown
SIDE = 52  # of a world that is shown. It is twice that in a trial, and under Larger than Life
TRIAL_GENERATIONS = 200  # generations, after which a rule is judged by its activity
TRIAL_SEED = 1  # always one soup, so that a rule is always judged alike
MIN_LIVELY = 0.005
MIN_LEFT = 0.005  # of the grid, for a rule not to have died out or filled it
MIN_BOILING = 0.22
RANDOM_RULES = 240  # are tried, as few are lively
RANDOM_SHOWN = 60
RANDOM_LARGER_RULES = 24  # which run in turn
RATE = 20  # generations a second
MAX_GENERATIONS_SHOWN = 600  # generations, and then the worlds start again
JOB = "explorer"


class RuleCandidate(NamedTuple):
    rule: str
    behaviour: str
    activity: float


def behaviour_of(before: Cells, after: Cells) -> tuple[str, float]:
    """Return a rule's behaviour and its activity, from a world's cells and those two generations later."""
    activity = float(np.mean(before != after))
    if activity < MIN_LIVELY and not MIN_LEFT <= np.mean(after > 0) <= 1 - MIN_LEFT:
        return "dies", activity
    if activity < MIN_LIVELY:
        return "settles", activity
    return "lively" if activity < MIN_BOILING else "boils", activity


class RuleExplorer:
    def __init__(self, timeline: Timeline, starts: WorldStarter, jobs: Jobs, favourites: list[str]) -> None:
        self._timeline = timeline
        self._starts = starts
        self._jobs = jobs
        self.choice: RuleSet = "Neighbours"
        self.favourites = favourites  # the settings' own list
        self.candidates: list[RuleCandidate] = []
        self.cells: list[Cells] = []  # of each, where 0 is empty space. A new list whenever they change
        self._random = Random()
        self._wanted: object = None  # what the candidates were last chosen by
        self._worlds: Worlds | None = None
        self._density = 0.0  # of its soups
        self._generation = 0
        self._stepped_at = 0.0

    @property
    def evaluating(self) -> bool:
        return JOB in self._jobs

    def choose(self, choice: RuleSet) -> None:
        """Show a set of rules. Choosing Random again draws new ones."""
        self.choice = choice
        self._wanted = None

    def update(self) -> None:
        """Choose new candidates if need be, and step their worlds. Call it in each frame that shows them."""
        rule = self._timeline.simulation.parameters.parsed_rule
        if isinstance(rule, Table):  # it has no neighbours, so those of Life are shown
            rule = parse_rule("Life")
        family = rule.by_count().neighbourhood, rule.states, rule.range
        # A favourite that has lost its star stays in view, so that it can have it back.
        basis = {"Neighbours": rule, "Random": family, "Favourites": None}[self.choice]
        self._density = self._starts.values["density"]
        wanted = self.choice, basis, self._density, self._timeline.simulation.shaders.revision
        if wanted != self._wanted and not self._timeline.goal:
            self._wanted = wanted
            self._jobs[JOB] = self._evaluating(self._rules(rule))
        if self._worlds and time.perf_counter() - self._stepped_at >= 1 / RATE:
            self._step(self._worlds)

    def close(self) -> None:
        self._jobs.pop(JOB, None)
        self._wanted = None
        self._show([])

    def _rules(self, rule: Rule) -> list[str]:
        if self.choice == "Favourites":
            return list(self.favourites)
        if self.choice == "Random":
            rules = random_rules(rule, RANDOM_LARGER_RULES if rule.larger else RANDOM_RULES, self._random)
        else:
            rules = [rule, *neighbours(rule)]
        return list(dict.fromkeys(rule_text(parse_rule(rule_text(each))) for each in rules))

    def _evaluating(self, rules: list[str]) -> Iterator[None]:
        kept = 1 if self.choice == "Neighbours" else 0  # the running rule stays first
        is_random = self.choice == "Random"
        candidates = yield from self._classifying(rules)
        candidates[kept:] = sorted(candidates[kept:], key=lambda each: BEHAVIOURS.index(each.behaviour))
        self._show(candidates[: RANDOM_SHOWN if is_random else None])

    def _classifying(self, rules: list[str]) -> Generator[None, None, list[RuleCandidate]]:
        with closing(self._start(rules, 2 * SIDE, TRIAL_SEED)) as worlds:
            yield from worlds.stepping(TRIAL_GENERATIONS - 2)
            before = worlds.patterns()
            yield from worlds.stepping(2)
            after = worlds.patterns()
        return [RuleCandidate(rule, *behaviour_of(*cells)) for rule, *cells in zip(rules, before, after, strict=True)]

    def _show(self, candidates: list[RuleCandidate]) -> None:
        if self._worlds:
            self._worlds.close()
        self._worlds = None
        self.candidates = []
        rules = [each.rule for each in candidates]
        if any(parse_rule(rule).larger for rule in rules):  # its fate hangs on the soup, so the trial itself is shown
            self._worlds = self._start(rules, 2 * SIDE, TRIAL_SEED)
        else:
            self._worlds = self._start(rules, SIDE, checked_seed(None))
        self._generation = 0
        self.cells = self._worlds.patterns()
        self.candidates = candidates

    def _step(self, worlds: Worlds) -> None:
        self._stepped_at = time.perf_counter()
        if self._generation >= MAX_GENERATIONS_SHOWN:
            self._show(self.candidates)
            return
        finish(worlds.stepping(1))
        self._generation += 1
        self.cells = worlds.patterns()

    def _start(self, rules: list[str], side: int, seed: int) -> Worlds:
        options = (
            Options(Size(side, side), seed=seed, values={"rule": rule, "density": self._density}) for rule in rules
        )
        return Worlds((from_model(MODELS["life"], each) for each in options), self._timeline.simulation.shaders)
