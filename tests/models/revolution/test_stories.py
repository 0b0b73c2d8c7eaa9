"""Each shipped story does what its file says, and its control does not."""

import ferment


def after(name, steps, **changes):
    with ferment.load(name, **changes) as world:
        world.step(steps)
        return world.stats()


def test_brittle_has_the_published_settings():
    changed = ferment.load("brittle").parameters.items() - ferment.revolution().parameters.items()
    assert dict(changed) == {
        "cluster_density": 0.001,
        "move_chance": 0.002,
        "collapse_ring": 14,
        "rebuild_threshold": 8,
        "rebuild_chance": 0.2,
        "spawn_chance": 0.5,
        "red_to_convert": 5,
        "tension_gain": 500,
        "stress_rate": 0.02,
    }


def test_brittle_is_calm_and_then_falls_at_once():
    world = ferment.load("brittle")
    world.step(400)
    assert world.stats()["red"] == world.stats()["peak_red"] == 153
    world.step(82)
    assert world.stats()["outcome_step"] == 482


def test_a_crackdown_backfires_because_force_recruits():
    world = ferment.load("crackdown")
    world.step(200)
    unpunished = world.copy()
    unpunished.set(spawn_chance=0)
    for each in (world, unpunished):
        each.step(107)
    assert (world.stats()["outcome_step"], unpunished.stats()["red"]) == (307, 180)


def test_one_crack_brings_down_what_would_have_stood():
    assert after("crack", 442)["outcome_step"] == 442
    assert after("tinderbox", 442)["red"] == 99


def test_the_bystanders_decide():
    world = ferment.load("bystanders")
    world.step(200)
    before = world.stats()
    assert 2 * before["neutral"] > before["population"]
    aside = world.copy()
    aside.set(convert_chance=0)
    for each in (world, aside):
        each.step(97)
    assert (world.stats()["outcome_step"], aside.stats()["red"]) == (297, before["red"])
