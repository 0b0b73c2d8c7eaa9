"""The sentences with which a report opens, on made-up runs whose truth is known."""

import html

import numpy as np
import pytest
from scipy import stats

from ferment.study.sweep.report import permutation, sensitivity
from ferment.study.sweep.report.headline import headline
from ferment.study.sweep.report.summary import summarise
from tests.study.sweeps import made_up, plan_of, run_here, sweep_file
from tests.support import cli

REVOLUTION = "source: revolution\nsteps: 500\nseed: 1\n"
LIFE = "source: life\nsize: 16\nsteps: 100\nseed: 1\n"
TRIAL = REVOLUTION + "replicates: 24\npaired: true\npoints: [{name: control}, {name: crackdown, sight: 2}"
DENSITIES = LIFE + "replicates: 8\nvary: {density: [0.1, 0.2, 0.3, 0.4, 0.5]}"
CROSSED = "vary: {max_fear: [8, 16, 24], spawn_chance: [0, 0.5, 1]}"
NO_CLAIM = "No difference ", "No parameter ", "With only ", "No result "


def finding(plan, out, result):
    folder = made_up(plan, out, result)
    points = summarise(folder)
    return headline(folder, points, sensitivity.rankings(folder, points)).text


def fallen(*counts):
    """So many of each point's first replicates fall."""
    return lambda _, run: {"final_red": 1 if run.replicate <= counts[run.point - 1] else 9, "final_peak_red": 9}


def densities(*means):
    return lambda _, run: {"final_density": means[run.point - 1] + (0.02 if run.replicate % 2 else -0.02)}


def failing(result, point):
    return lambda settings, run: result(settings, run) | ({"outcome": "error"} if run.point == point else {})


@pytest.mark.parametrize(
    ("text", "result", "expected"),
    [
        (
            TRIAL + "]",
            fallen(3, 23),
            "Compared with “control”, “crackdown” raised the share of fallen regimes from 13% to 96%. "
            "That is a change of +83 percentage points (95% interval +59 to +92).",
        ),
        (
            TRIAL + ", {name: calm, sight: 3}, {name: same, sight: 4}]",
            fallen(12, 23, 0, 13),
            "Compared with “control”, “calm” lowered the share of fallen regimes from 50% to 0%. "
            "“crackdown” raised it to 96%; no change can be told from chance for “same”.",
        ),
        (
            TRIAL + "]",
            fallen(12, 15),
            "No difference from “control” can be told from chance. "
            "The share of fallen regimes was 63% at “crackdown”, against 50% at “control”.",
        ),
        (
            TRIAL + "]",
            lambda s, run: fallen(12, 13)(s, run) | {"final_white": 100 * run.replicate - 7 * run.point},
            "Compared with “control”, “crackdown” lowered the mean final white from 1,243 to 1,236. "
            "No difference in the share of fallen regimes can be told from chance.",
        ),
        (
            TRIAL + "]",
            lambda s, run: fallen(0, 24)(s, run) if run.replicate + run.point <= 12 else None,
            "In the 21 of 48 runs that have results, compared with “control”, “crackdown” raised the share of fallen "
            "regimes from 0% to 100%. That is a change of +100 percentage points (95% interval +61 to +100).",
        ),
        (
            TRIAL + "]",
            failing(fallen(3, 24), 1),
            "In the 24 of 48 runs that have results, only “crackdown” has any, and there the share of fallen regimes "
            "was 100% (95% interval 86% to 100%). The share of revolutions was 0% (95% interval 0% to 14%).",
        ),
        (TRIAL + "]", lambda *_: {"outcome": "error"}, "Every run failed, so there is nothing to report."),
        (
            REVOLUTION + "replicates: 20\npoints: [{name: a}, {name: b, sight: 2}, {name: c, sight: 3}]",
            lambda _, run: {"outcome": "regime" if run.replicate <= [9, 18, 2][run.point - 1] else "undecided"},
            "The share of regime wins ranged from 10% at “c” to 90% at “b”. "
            "The 3 points differ by more than chance would explain.",
        ),
        (
            DENSITIES,
            densities(0.1, 0.2, 0.3, 0.4, 0.5),
            "As density went from 0.1 to 0.5, the mean final density rose from 0.100 to 0.500.",
        ),
        (
            DENSITIES.replace("tes: 8", "tes: 4\npaired: true"),
            lambda _, run: {"final_density": run.replicate / 8 + run.point / 50 + run.point * run.replicate % 3 / 400},
            "As density went from 0.1 to 0.5, the mean final density rose from 0.34 to 0.42.",
        ),
        (
            DENSITIES,
            densities(0.5, 0.51, 0.3, 0.1, 0.11),
            "As density went from 0.1 to 0.5, the mean final density fell from 0.500 to 0.110.",
        ),
        (
            DENSITIES,
            densities(0.1, 0.6, 0.61, 0.4, 0.2),
            "As density went from 0.1 to 0.5, the mean final density rose from 0.100 to a peak of 0.610 within "
            "0.2–0.3, and then fell to 0.200.",
        ),
        (
            DENSITIES,
            densities(0.5, 0.3, 0.1, 0.3, 0.6),
            "As density went from 0.1 to 0.5, the mean final density fell from 0.500 to a low of 0.100 at 0.3, and "
            "then rose to 0.600.",
        ),
        (
            DENSITIES,
            densities(0.1, 0.5, 0.2, 0.6, 0.2),
            "The mean final density went up and down with density, between 0.100 at 0.1 and 0.600 at 0.4.",
        ),
        (
            DENSITIES.replace("tes: 8", "tes: 16"),
            densities(0.3, 0.301, 0.302, 0.3, 0.303),
            "No difference between the points can be told from chance. "
            "The mean final density ranged from 0.300 at “density 0.1” to 0.303 at “density 0.5”.",
        ),
        (
            LIFE + "vary: {density: {from: 0.1, to: 0.9, count: 9}}",
            lambda settings, _: {"final_density": settings["density"] / 2},
            "As density went from 0.1–0.3 to 0.7–0.9, the mean final density rose from 0.10 to 0.40.",
        ),
        (
            LIFE + "vary: {density: [0.1, 0.9]}",
            lambda settings, _: {"final_density": settings["density"] / 7},
            "The mean final density was 0.129 at “density 0.9”, against 0.0143 at “density 0.1”. "
            "With only 1 run of each point, that cannot be told from chance.",
        ),
        (
            LIFE + "replicates: 8\nvary: {rule: [Life, B2/S, B36/S23]}",
            densities(0.2, 0.5, 0.1),
            "The mean final density varied with rule, from 0.100 at B36/S23 to 0.500 at B2/S.",
        ),
        (
            REVOLUTION + "replicates: 10\n" + CROSSED,
            fallen(1, 5, 9, 2, 5, 8, 0, 6, 10),
            "As spawn_chance went from 0 to 1, the share of fallen regimes rose from 10% to 90%, averaged over "
            "max_fear. No overall effect of max_fear can be told from chance.",
        ),
        (
            REVOLUTION + "replicates: 10\nvary: {max_fear: [8, 24], spawn_chance: [0, 1]}",
            fallen(0, 10, 9, 1),
            "The share of fallen regimes ranged from 0% at “max_fear 8, spawn_chance 0” to 100% at “max_fear 8, "
            "spawn_chance 1”. The 4 points differ by more than chance would explain.",
        ),
        (
            DENSITIES,
            lambda s, run: densities(0.5, 0.4, 0.3, 0.2, 0.1)(s, run) | {"crowded": run.point > 3},
            "As density went from 0.1 to 0.5, the share of runs with “crowded” rose from 0% to 100%.",
        ),
        (
            DENSITIES,
            lambda *_: {"final_density": 0.25},
            "No result differs between the runs. The mean final density was 0.250 and the mean final entropy was 1.",
        ),
        (
            DENSITIES,
            lambda _, run: {"final_density": "nan" if run.point == 1 else 2, "final_entropy": "inf"},
            "No result differs between the runs. The mean final density was 2.",
        ),
        (
            REVOLUTION,
            lambda *_: {"outcome": "regime", "steps": 412, "final_red": 1500, "final_white": 3},
            "The one run ended in “regime” after 412 steps. Its final red was 1,500 and its final white was 3.",
        ),
        (
            LIFE + "replicates: 10\nuntil: settled",
            lambda _, run: {"lifespan": 10 * run.replicate if run.replicate <= 8 else None},
            "Over 10 runs, the share of runs that settled was 80% (95% interval 49% to 94%). "
            "The mean lifespan of the runs that settled was 45 (95% interval 25 to 65).",
        ),
        (
            LIFE + "replicates: 20\nuntil: population == 0",
            lambda _, run: {"steps": min(7 * run.replicate, 100), "reached": run.replicate <= 14},
            "Over 20 runs, the share of runs that reached “population == 0” was 70% (95% interval 48% to 85%). "
            "The median run took 70 steps to reach it (95% interval 40 to over 100).",
        ),
        (
            LIFE + "replicates: 10\nuntil: population == 0\nvary: {density: [0.1, 0.3]}",
            lambda _, run: {"steps": 40 * run.point + run.replicate, "reached": True},
            "As density went from 0.1 to 0.3, the mean number of steps until “population == 0” rose from 45.5 to 85.5.",
        ),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) and "\n" not in value else "",
)
def test_a_planted_result_is_told_as_it_is(text, result, expected, tmp_path):
    assert finding(plan_of(tmp_path, text), tmp_path / "out", result) == expected


def test_a_failed_point_does_not_pass_one_settings_effect_off_as_anothers(tmp_path):
    plan = plan_of(tmp_path, REVOLUTION + "replicates: 20\n" + CROSSED)
    text = finding(plan, tmp_path / "out", failing(fallen(*[0, 10, 20] * 3), 3))
    assert "from 0% to 100%" in text and "No overall effect of max_fear" in text


NULL_DESIGNS = {
    "trial": TRIAL.replace("24", "16") + ", {sight: 3}]",
    "three replicates": REVOLUTION + "replicates: 3\nvary: {sight: [1, 2, 3, 4, 5, 6]}",
    "one replicate": REVOLUTION + "vary: {wander: {from: 0, to: 1, count: 30}}",
    "crossed": REVOLUTION + "replicates: 5\n" + CROSSED,
    "crossed and paired": REVOLUTION + "replicates: 5\npaired: true\n" + CROSSED,
    "paired line": REVOLUTION + "replicates: 8\npaired: true\nvary: {max_fear: {from: 8, to: 19, step: 1}}",
    "listed": REVOLUTION + "replicates: 10\npoints: [{name: a}, {sight: 1}, {sight: 2}, {wander: 0}]",
    "sample": REVOLUTION + "sample: {points: 40, ranges: {wander: [0, 1], max_fear: [8, 24], spawn_chance: [0, 1]}}",
}


def false_findings(design, trials, folder):
    """Count the sweeps that claim an effect where there is none. The results are skewed, two-humped or rare."""
    plan = plan_of(folder, NULL_DESIGNS[design])

    def result(trial):
        def of_run(settings, run):
            # With one seed, some changes of a setting change nothing at all, and their runs repeat each other.
            own = settings["max_fear"] // 4 if "paired" in design else run.point
            random = np.random.default_rng([trial, run.seed, own])
            of_seed = np.random.default_rng([trial, run.seed]).normal()
            return {
                "final_red": random.integers(5) if random.random() < 0.5 else random.integers(150, 155),
                "final_peak_red": 160,
                "final_white": random.lognormal(0, 2),
                "final_stress": 0.5 + (of_seed + random.normal()) / 20,
                "outcome": "regime" if random.random() < 0.05 else "undecided",
                "steps": random.integers(500),
            }

        return of_run

    texts = [finding(plan, folder / design, result(trial)) for trial in range(trials)]
    return sum(not text.startswith(NO_CLAIM) and "With only " not in text for text in texts)


def test_pure_chance_is_seldom_told_as_a_finding(tmp_path):
    assert sum(false_findings(design, 6, tmp_path) for design in NULL_DESIGNS) <= 5


@pytest.mark.slow
@pytest.mark.parametrize("design", NULL_DESIGNS)
def test_pure_chance_is_told_as_a_finding_in_at_most_one_sweep_of_twenty(design, tmp_path):
    assert false_findings(design, 300, tmp_path) <= stats.binom.ppf(0.99, 300, 0.05)


@pytest.mark.parametrize(("size", "paired"), [(9, False), (9, True), (400, False), (400, True)])
def test_the_permutation_test_agrees_with_scipy(size, paired):
    values = np.random.default_rng(size).normal(size=(2, size)) + np.array([[0], [2.5 / size**0.5]])
    kind = "samples" if paired else "independent"
    expected = stats.permutation_test(
        values, lambda a, b, axis: a.mean(axis) - b.mean(axis), permutation_type=kind, n_resamples=2000, random_state=0
    ).pvalue
    groups, pairs = np.indices(values.shape).reshape(2, -1)
    found = [permutation.differs(values.ravel(), groups, pairs * paired, expected * times) for times in (0.5, 2)]
    assert found == [False, True]


def test_the_command_and_the_report_give_one_finding_and_names_stay_text(tmp_path):
    text = "source: life\nsize: 16\nsteps: 0\nseed: 1\nreplicates: 7\npaired: true\n"
    text += 'points: [{name: "<i>thin</i>", density: 0.1}, {name: "[red]{0}\\e[2J", density: 0.9}]'
    run_here(plan_of(tmp_path, text), tmp_path / "out")
    said = cli("sweep", sweep_file(tmp_path, text), "--out", tmp_path / "out").err.splitlines()[-1]
    assert said.startswith("Compared with “<i>thin</i>”, “[red]{0}\\x1b[2J” raised the mean final density from 0.")
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert f'</h1>\n<p class="finding">{html.escape(said)}</p>' in page and "<i>" not in page


def test_with_too_few_runs_the_widest_difference_is_shown_and_not_claimed(tmp_path):
    text = REVOLUTION + "replicates: 8\npaired: true\npoints: [{name: a}, {name: b, sight: 2}, {name: c, sight: 3}]"

    def result(_, run):
        return {"final_red": run.replicate % 3, "final_white": run.replicate + 100 * (run.point == 2)}

    assert finding(plan_of(tmp_path, text), tmp_path / "out", result) == (
        "The mean final white ranged from 4.5 at “a” to 104.5 at “b”. "
        "With only 8 runs of each point, that cannot be told from chance."
    )


@pytest.mark.parametrize(
    ("until", "columns", "caveat"),
    [
        ("", {"final_invalid": 2}, "Invalid cells may have spoilt 4 of 4 runs."),
        ("until: population > 9", {"reached": False}, "No run reached “population > 9”."),
        ("until: population > 9", {"reached": True, "steps": 0}, "In 4 of 4 runs the condition held from the start."),
    ],
)
def test_the_finding_ends_with_what_would_make_it_misleading(until, columns, caveat, tmp_path):
    plan = plan_of(tmp_path, f"source: forest-fire\nsteps: 5\nreplicates: 2\nvary: {{growth: [0, 0.1]}}\n{until}")
    assert finding(plan, tmp_path / "out", lambda *_: columns).endswith(caveat)
