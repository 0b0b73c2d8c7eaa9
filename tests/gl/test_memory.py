"""Clearing textures, and running out of room for them."""

import itertools

import moderngl
import numpy as np
import pytest

import ferment
from ferment import World
from ferment.app.state.session import Session
from ferment.core.simulation.edits import Resize
from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology
from ferment.gl.context import context
from ferment.gl.target import Target, holding
from ferment.sources import Options, from_source
from tests.support import whole_state


class SmallCard:
    """Has room for so many more textures. Like Mesa, it keeps only the first error until that is asked for."""

    def __init__(self, monkeypatch):
        self.room, self.textures, self.error = 1 << 30, set(), None
        make, release, error = moderngl.Context.texture, moderngl.Texture.release, moderngl.Context.error.fget

        def texture(gl, *arguments, **options):
            made = make(gl, *arguments, **options)
            self.textures.add(made)
            self.room -= 1
            if self.room < 0 and error(gl) == "GL_NO_ERROR":
                self.error = "GL_OUT_OF_MEMORY"
            return made

        def next_error(gl):
            found, self.error = self.error, None
            return found or error(gl)

        monkeypatch.setattr(moderngl.Context, "texture", texture)
        monkeypatch.setattr(moderngl.Context, "error", property(next_error))
        monkeypatch.setattr(moderngl.Texture, "release", lambda one: (self.textures.discard(one), release(one)))


@pytest.fixture
def card(monkeypatch):
    return SmallCard(monkeypatch)


@pytest.mark.parametrize("dtype", ["u4", "f1", "f2"])
def test_a_new_target_is_clean_whatever_scissor_box_was_in_force(dtype):
    window = Target(Size(8, 8), dtype="f1")
    window.framebuffer.scissor = 0, 0, 3, 3
    window.framebuffer.use()
    target = Target(Size(37, 91), 3, dtype)
    assert not any(target.read(layer=layer).any() for layer in range(3))
    for each in (window, target):
        each.release()


def test_closing_a_world_leaves_no_error_to_hide_a_later_one():
    with ferment.life("345/2/40", size=(37, 21)) as world:
        world.step(3)
        world.cells()
    ferment.life(size=9).close()
    with ferment.life("345/2/40", size=(37, 21)) as world:
        world.step()
        world.cells()
        assert context().error == "GL_NO_ERROR"


def resize(world):
    world._simulation.apply(Resize(Size(4200, 2100), Topology.PLANE))


@pytest.mark.parametrize(
    ("source", "change"),
    [
        ("life", lambda world: world.set(rule="R20,C9,M1,S34..58,B34..45,NM")),
        ("life", lambda world: world.paint(3, 3, np.ones((5, 5), int))),
        ("life", lambda world: world.step(2)),
        ("life", resize),
        ("revolution", lambda world: world._simulation.apply(Resize(Size(45, 33), Topology.PLANE))),
        ("revolution", lambda world: ferment.revolution(size=21).close()),
    ],
)
def test_wherever_the_room_ends_the_world_is_kept_and_nothing_leaks(source, change, card):
    with ferment.load(source, size=(37, 21), seed=1) as world:
        before, textures = whole_state(world), set(card.textures)
        for room in itertools.count():
            card.room = room
            try:
                change(world)
                break
            except ferment.FermentError as error:
                assert "the graphics card has no room" in str(error)
            assert (whole_state(world), card.textures) == (before, textures)
        assert room > 0


def test_an_open_world_that_cannot_grow_stops_whole(card):
    with ferment.load("acorn", seed=1) as world, ferment.load("acorn", seed=1, engine="reference") as reference:
        world.step()
        before, card.room = len(card.textures), 0
        with pytest.raises(ferment.FermentError, match="world kept: the graphics card has no room"):
            world.step(5000)
        card.room = before - len(card.textures)  # what stepping has let go of
        reference.step(world.generation)
        assert whole_state(world) == whole_state(reference)


def test_the_window_keeps_its_world_and_says_why(card):
    session = Session(from_source("life", Options.parse({"size": (37, 21), "seed": 1})))
    before, card.room = whole_state(World(session.simulation)), 3
    session.starts.open("revolution")
    assert "the graphics card has no room" in session.notices.shown["error"].text
    assert whole_state(World(session.simulation)) == before


def test_with_no_room_for_a_buffer_results_are_read_directly(card, monkeypatch):
    buffer = moderngl.Context.buffer

    def failing(gl, **options):
        card.error = "GL_OUT_OF_MEMORY"
        return buffer(gl, **options)

    monkeypatch.setattr(moderngl.Context, "buffer", failing)
    gpu, reference = (ferment.life(size=(37, 21), seed=1, engine=engine) for engine in ("gpu", "reference"))
    assert gpu.stats() == reference.stats()


def test_a_target_that_cannot_be_replaced_stays_usable(card):
    small = holding(None, Size(9, 9), "f1")
    card.room = 0
    with pytest.raises(ferment.FermentError):
        holding(small, Size(99, 99), "f1")
    assert not small.read().any()
    small.release()
