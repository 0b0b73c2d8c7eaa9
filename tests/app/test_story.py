from tests.app.window_process import in_window

STORY = """\
model: revolution
size: 24
seed: 1
parameters: {legitimacy: 30, move_chance: 0, dominance: 1, wander: 0, patience: 255}
featured: [isolated_decay, legitimacy]
cells:
  - {at: [2, 2], picture: RRR RRR RRR}
  - {at: [20, 20], picture: W}
events:
  - step: 10
    set: {sight: 2}
    cells: [{at: [12, 2], picture: R.R.R.R.R ......... R.R.R.R.R ......... R.R.R.R.R ......... R.R.R.R.R}]
    note: "100%s ##sure"
  - {step: 100, fill: {at: [2, 2], size: 3x2}}
"""


@in_window
def test_a_story_from_its_first_event_to_its_previous_run(window, folder):
    (folder / "story.yaml").write_text(STORY)
    session = window.open(folder / "story.yaml")
    sliders = [label for label in window.places if label.startswith("##") and label[2:] in window.world.parameters]
    assert sliders == ["##isolated_decay", "##legitimacy"]

    window.key("space")
    window.until(lambda: window.shows("The regime has fallen.") and "Details###details" in window.places)
    assert window.shows("Step 10: 100%s ##sure")
    window.until(lambda: "Run on" in window.places)
    end = window.world.generation
    assert window.shows(f"Revolution at step {end}") and window.shows("most of RED decayed")
    assert not window.shows("to decay")
    window.click("###details")
    window.process_input()
    assert window.shows("to decay") and "23" in window.texts

    turn = session.story.summary.turning_point
    window.click("###turn")
    assert 10 <= window.world.generation == turn < 20
    window.click("10##event")
    assert (window.world.generation, window.world.parameters["sight"]) == (10, 2)
    assert window.shows("Step 10: 100%s ##sure")
    window.key("b")
    assert (window.world.parameters["sight"], window.shows("Step 10: ")) == (5, False)

    window.click("100##event")
    window.click("Reset")
    assert (window.world.parameters["sight"], session.story.differing_runs) == (5, [])
    window.click("##isolated_decay", 0.99)
    [previous_run] = session.story.differing_runs
    assert (previous_run.trace.line("generation")[-1], window.shows("isolated_decay 3")) == (end, True)
    window.click("Forget them")
    assert not window.shows("isolated_decay 3")
