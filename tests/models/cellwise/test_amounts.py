"""Vectors, arrays, repeated phases, float counts, `interpolate` and `convolve`."""

import pickle

import numpy as np
import pytest
from scipy import ndimage

import ferment
from ferment.models.cellwise.files import read_model
from tests.models.cellwise.samples import IDLE, currents, paired, write
from tests.support import cli, edit_file, whole_state

HEAT = "fields: {h: {type: float}}"


@pytest.mark.parametrize("options", ["--size 37x23", "--size 5x43 --topology plane --set sweeps=0 --set mode=Stormy"])
def test_it_equals_its_twin(tmp_path, options):
    path = currents(tmp_path)
    result = cli("verify", path, "--reference", path.with_suffix(".py"), "--seed", 1, "--steps", 3, *options.split())
    assert (result.status, result.err) == (0, ""), result.out


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("stroke.motion / 10", "stroke.motion[::-1] / 10", ("stir", "flow[0]")),
        ("+= 1\n", "+= 2\n", ("relax", "visits[1]")),
    ],
)
def test_verify_names_the_number_that_differs(tmp_path, old, new, found):
    path = currents(tmp_path)
    edit_file(path.with_suffix(".py"), old, new)
    difference = ferment.verify(ferment.load(path, seed=1), 1, path.with_suffix(".py"))
    assert (difference.phase, difference.field) == found


def test_shapes_statistics_and_repeats(tmp_path, engine):
    world = paired(currents(tmp_path), seed=1, engine=engine)
    world.step(2)
    world.set(sweeps=0)
    world.step()
    assert (world.cells().shape, world.field("past").shape) == ((23, 37, 2), (23, 37, 5))
    assert world.field("visits").dtype == np.int32
    assert (world.field("visits") == (0, 5 + 5 + 2, 0)).all()
    stats = world.stats()
    lengths = np.linalg.norm(world.cells().astype(float), axis=2)
    assert (stats["flow_mean"], stats["energy"]) == pytest.approx((lengths.mean(), (lengths**2).sum() / 2), rel=1e-6)
    assert not any(name.startswith(("past", "visits")) for name in stats)
    assert (world.parameters["mode"], world.parameters["tint"]) == ("calm", "#ff8800")
    assert list(world._simulation.model.phases) == ["relax", "carry", "mingle", "relax (2)"]


def test_every_kind_of_copy_goes_on_alike_without_the_files(tmp_path):
    path = currents(tmp_path)
    world = ferment.load(path, seed=1, tint="teal", mode="stormy")
    world.step(2)
    world.save(tmp_path / "saved.ferment")
    pickled = pickle.dumps(world)
    for file in (path, *tmp_path.glob("data/*")):
        file.unlink()
    worlds = world, world.copy(), ferment.load(tmp_path / "saved.ferment"), pickle.loads(pickled)
    for each in worlds:
        each.step(3)
    assert all(whole_state(each) == whole_state(world) for each in worlds[1:])


def test_a_cell_holds_31_numbers_and_a_step_may_have_no_phase(tmp_path):
    header = (
        "fields: {v: {type: vec3}, f: {type: float, length: 28}}\nparameters: {n: {type: int}}\nphases: [{update: n}]"
    )
    code = "void update(inout Cell me) { for (int i = 0; i < 28; i++) me.f[i] = at(1, 0).f[27 - i]; me.v.y += 1.0; }"
    world = ferment.load(write(tmp_path, header, code), size=(5, 3))
    numbers = np.arange(5 * 3 * 28.0).reshape(3, 5, 28)
    world.paint(0, 0, numbers, field="f")
    world.step(2)
    assert (world.generation, world.stats()["population"]) == (2, 0)
    world.set(n=3)
    world.step()
    assert np.array_equal(world.field("f"), np.roll(numbers, -3, 1)[..., ::-1])
    assert (world.stats()["population"], world.stats()["v_mean"]) == (15, 3)


def test_a_float_count_is_accurate_and_reports_a_share_that_is_not_finite(tmp_path):
    world = ferment.load(
        write(
            tmp_path, f"{HEAT}\ncounts: [inverse_sum]", f"{IDLE} float inverse_sum(Cell me) {{ return 1.0 / me.h; }}"
        ),
        size=(601, 523),
    )
    heat = np.random.default_rng(1).lognormal(0, 3, (523, 601)).astype(np.float32)
    world.paint(0, 0, heat)
    assert world.stats()["inverse_sum"] == pytest.approx((1 / heat.astype(float)).sum(), rel=1e-6)
    world.paint(7, 9, [[0]])
    with pytest.warns(ferment.FermentWarning, match=r"the count inverse_sum is not finite in cell \(7, 9\)"):
        stats = world.stats()
    assert (stats["invalid"], np.isfinite(stats["inverse_sum"])) == (1, True)


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_convolve_is_the_sum_that_the_docs_give(tmp_path, topology, on_device):
    header = f"{HEAT}\nparameters: {{r: {{type: int, default: 1}}}}\nkernels: {{k: {{radius: r}}}}"
    code = "float k(vec2 o) { return o.y > 3.0 ? 0.0 : 2.0 + sin(o.x + 0.3 * o.y); }\n"
    path = write(tmp_path, header, code + "void update(inout Cell me) { me.h = convolve(h, k); }")
    on_device(draw_texels=100)  # so that every draw is in several bands
    for (width, height), radius in (((1, 1), 2), ((13, 70), 0), ((31, 17), 6), ((9, 6), 64)):
        world = ferment.load(path, size=(width, height), topology=topology)
        world.paint(0, 0, heat := np.random.default_rng(radius).random((height, width)))
        world.set(r=radius)
        world.step()
        dy, dx = np.mgrid[-radius : radius + 1, -radius : radius + 1]
        weights = np.where(dy > 3, 0, 2 + np.sin(dx + 0.3 * dy))
        padded = np.pad(heat, radius, "wrap" if topology == "torus" else "constant")
        windows = np.lib.stride_tricks.sliding_window_view(padded, weights.shape)
        assert np.allclose(world.cells(), (windows * weights).sum(axis=(2, 3)) / weights.sum(), atol=1e-5)


def test_a_picture_drawn_between_the_passes_of_a_step_spoils_neither(tmp_path):
    header = f"{HEAT}\nkernels: {{k: {{radius: 1}}}}\nphases: [{{blur: 2}}]"
    code = "float k(vec2 o) { return 1.0; } void blur(inout Cell me) { me.h = convolve(h, k); }"
    world = ferment.load(
        write(tmp_path, header, code + "vec3 colour(Cell me) { return vec3(convolve(h, k)); }"), size=(9, 7)
    )
    world.paint(0, 0, heat := np.random.default_rng(1).random((7, 9)))
    once = ndimage.uniform_filter(heat, 3, mode="wrap")
    while not world.generation:
        assert np.allclose(np.asarray(world.image((27, 21), "no-glow"))[1::3, 1::3, 0], 255 * once, atol=1)
        world._simulation.advance(1)
    assert np.allclose(world.cells(), ndimage.uniform_filter(once, 3, mode="wrap"), atol=1e-6)


@pytest.mark.parametrize(
    ("value", "message"),
    [(0, "line 4: the weights of k add up to 0"), (-1, r"k is not finite at the offset \(-1, -1\)")],
)
def test_a_parameter_that_spoils_a_kernel_is_refused_and_changes_nothing(tmp_path, value, message):
    header = f"{HEAT}\nparameters: {{gain: 1}}\nkernels: {{k: {{radius: 1}}}}"
    code = "float k(vec2 o) { return sqrt(gain); } void update(inout Cell me) { me.h = convolve(h, k); }"
    world = ferment.load(write(tmp_path, header, code), size=(5, 3))
    world.paint(1, 1, [[9]])
    with pytest.raises(ferment.FermentError, match=message):
        world.set(gain=value)
    world.step()
    assert (world.parameters["gain"], world.cells()[0].tolist()) == (1, pytest.approx([1, 1, 1, 0, 0]))


def test_the_new_names_give_way_to_a_models_own(tmp_path):
    code = """
        struct Stroke { int length_of; };
        float interpolate(float a, float b) { return a + b; }
        float convolve(float a) { return 10.0 * a; }
        Cell at(ivec2 offset) { return Cell(100.0); }
        void update(inout Cell me) {
            float colour_of = 1000.0;
            me.h = interpolate(1, 2) + convolve(2) + at(ivec2(1)).h + colour_of * float(Stroke(4).length_of) + size_of;
        }"""
    world = ferment.load(write(tmp_path, f"{HEAT}\nparameters: {{size_of: 0.5}}", code), size=(3, 1))
    world.step()
    assert world.cells().tolist() == [[4123.5] * 3]


KERNEL = f"{HEAT}\nkernels: {{k: {{radius: 2}}}}"


@pytest.mark.parametrize(
    ("header", "code", "message"),
    [
        ("fields: {h: {type: float, length: 3}}", IDLE, "line 2: the first field .* an array"),
        ("fields: {h: {type: vec2, length: 3}}", IDLE, "only float and int make arrays"),
        ("fields: {h: {type: vec4},\n f: {type: int, length: 28}}", IDLE, "line 3: with f, a cell holds 32 numbers"),
        ("fields: {h: {type: vec2, default: [1, 2, 3]}}", IDLE, "h holds 2 numbers"),
        (
            "fields: {h: {type: float, palette: magmo}}",
            IDLE,
            'line 2: there is no colour map "magmo". Did you mean "magma"',
        ),
        ("fields: {h: {states: [a, b], palette: magma}}", IDLE, "has states, and so no palette"),
        (f"{HEAT}\nparameters: {{v: {{choices: [a, b], default: c}}}}", IDLE, 'line 3: v has no choice "c"'),
        (f"{HEAT}\nparameters: {{t: {{type: colour, default: reddish}}}}", IDLE, 'line 3: "reddish" is no colour'),
        (f"{HEAT}\nphases: [{{update: 10001}}]", IDLE, "line 3: the repeats of update must be from 0 to 10000"),
        (f"{HEAT}\nparameters: {{n: 3}}\nphases: [{{update: n}}]", IDLE, 'line 3: n gives .* "type: int"'),
        (f"{HEAT}\nparameters: {{n: {{type: int, range: [-1, 3]}}}}\nphases: [{{update: n}}]", IDLE, "within 0 to"),
        (f"{HEAT}\nphases: [{{update: many}}]", IDLE, '"many" is neither a number nor a parameter'),
        (f"{HEAT}\nkernels: {{k: {{radius: 65}}}}", IDLE, "line 3: the radius of k must be from 0 to 64"),
        (f"{HEAT}\nkernels: {{k: 3}}", IDLE, "a kernel needs a radius"),
        (f"{HEAT}\nsize_multiple: 2\nsize_on_card: 5", IDLE, "line 4: size 5x5: .* multiples of 2"),
        (KERNEL, IDLE, r'line 3: the code lacks the function "float k\(vec2 offset\)"'),
        (KERNEL, f"{IDLE}\nfloat k(vec2 o) {{ return random(0); }}", "line 6: k is a kernel.* cannot use random"),
        (HEAT, "void update(inout Cell me) { me.h = convolve(h, k); }", 'header\'s kernels, not "k". It has none'),
        (HEAT, "void update(inout Cell me) { me.h = interpolate(me.h, vec2(0)); }", 'line 4: .* not "me.h"'),
        (HEAT, f"{IDLE} void dab(inout Cell me, Stroke s) {{}}", r'line 4: dab is a brush. Add "brushes: \[dab\]"'),
        (f"{HEAT}\nbrushes: [dab]", f"{IDLE} void dab(inout Cell me, Stroke s) {{ me.h = s.speed; }}", 'no "speed"'),
        (HEAT, "void update(inout Cell me) { me.h = colour_of(h, 0.5).x; }", "only colour can use it"),
        (
            f"{HEAT}\nbrushes: [dab]",
            f"{IDLE} void dab(inout Cell me) {{}}",
            r"void dab\(inout Cell me, Stroke stroke\)",
        ),
    ],
)
def test_a_mistake_gets_its_line(tmp_path, header, code, message):
    with pytest.raises(ferment.FermentError, match=message):
        read_model(write(tmp_path, header, code))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda world: world.paint(0, 0, np.zeros((2, 2))), r"flow takes an array of numbers \[y, x, 2\]"),
        (lambda world: world.paint(0, 0, [[[0, np.nan]]]), r"cells\[0, 0, 1\] is nan"),
        (lambda world: world.set(mode="stormi"), 'one of calm, stormy, not "stormi". Did you mean "stormy"'),
        (lambda world: world.set(tint=(1, 0, 0)), "tint must be a colour"),
        (lambda world: world.set(sweeps=-1), "sweeps must be a whole number from 0 to 10000"),
    ],
)
def test_a_bad_argument_is_refused(tmp_path, call, message):
    with pytest.raises(ferment.FermentError, match=message):
        call(paired(currents(tmp_path), engine="reference"))
