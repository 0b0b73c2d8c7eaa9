"""What a model file may say, and what it is told when it says something else."""

import gzip
import re

import pytest

import ferment
from ferment.models.cellwise import names
from ferment.models.cellwise.files import read_model
from tests.models.cellwise.samples import IDLE, WILDFIRE, write
from tests.support import ROOT, cli

ONE = "fields: {level: {type: int}}"


def refusal(path):
    with pytest.raises(ferment.FermentError) as caught:
        ferment.load(path, size=8).step()
    return str(caught.value)


@pytest.mark.parametrize(
    ("header", "line", "cause"),
    [
        ("title: None", 1, 'needs "fields"'),
        ("", 1, 'needs "fields"'),
        ("feilds: {}", 2, 'Did you mean "fields"?'),
        (f"version: 2\n{ONE}\nnovelty: 1", 2, "Upgrade Ferment"),
        ("fields: {}", 2, "Give from 1 to 16"),
        ("fields: {" + ", ".join(f"f{n}: {{type: int}}" for n in range(17)) + "}", 2, "there are 17 fields"),
        ("fields:\n  a: {states: [" + ", ".join(f"s{n}" for n in range(257)) + "]}", 3, "there are 257 states"),
        ("fields:\n  a: [x, y]", 3, "either states or a type"),
        ("fields:\n  a: {type:int}", 3, "a space after its colon"),
        (f"{ONE}\nparameters: {{on: true}}", 3, "type: bool"),
        ("fields:\n  a:", 3, "either states or a type"),
        ("fields:\n  a: {type: double}", 3, "Choose from: int, float"),
        ("fields:\n  a: {states: {off: #0d1117, on: red}}", 3, 'Put it in quotes: "#0d1117"'),
        ("fields:\n  a:\n    states:\n      off: black\n      on: #fff", 6, 'Put it in quotes: "#fff"'),
        ('fields:\n  a: {states: {off: "0d1117", on: red}}', 3, '"0d1117" is no colour'),
        ("fields:\n  a: {states: [x, y, x]}", 3, '"X" is used twice'),
        ("fields:\n  a: {states: [x, y]}\n  b: {states: [y, x]}", 4, '"Y" is used twice, here and on line 3'),
        ("fields:\n  a: {states: [x, on fire]}", 3, "cannot be a name in GLSL"),
        ("fields:\n  a: {states: [x, y], default: z}", 3, 'no state "z"'),
        ("fields:\n  a: {states: [x, y], default: 2}", 3, "from 0 to 1"),
        ("fields:\n  a: {type: int, default: 0.5}", 3, "whole number"),
        ("fields:\n  a: {type: float, range: [1, 1]}", 3, "the smaller first"),
        ("fields:\n  a: {type: float, default: nan}", 3, "must be a number"),
        ("fields:\n  a: {type: int, scratch: true}", 3, "cannot be scratch"),
        (f"{ONE}\nparameters:\n  rate: {{default: 1, help: Slow, or fast.}}", 4, "comma in it. Put it in quotes"),
        (f"{ONE}\nparameters:\n  rate: {{help: Slow, default}}", 4, "comma in it"),
        (f"{ONE}\nabout: Note: this", 3, "needs quotes"),
        (f"{ONE}\nparameters:\n  rate: {{default: 5, range: [0, 1]}}", 4, "rate must be a number from 0 to 1"),
        (f"{ONE}\nparameters:\n  on: {{type: bool, default: maybe}}", 4, "Choose from: true"),
        (f"{ONE}\nparameters:\n  level: 1", 4, "used twice, here and on line 2"),
        (f"{ONE}\nparameters:\n  step: 1", 4, "GLSL's own"),
        ("fields:\n  active: {type: int}", 3, "GLSL's own"),
        ("fields:\n  size: {type: int}", 3, "every model is given"),
        (f"{ONE}\nparameters:\n  seed: 1", 4, "an option of every world"),
        (f"{ONE}\ncounts: [population]", 3, "a statistic of every model"),
        (f"{ONE}\ncounts: [level_mean]", 3, "would be used twice"),
        (f"{ONE}\nphases: [go]", 3, 'lacks the function "void go(inout Cell me)"'),
        (f"{ONE}\nsize: 9x8\nsize_multiple: 2", 3, "multiples of 2. Use 10x8"),
        (f"{ONE}\ntopology: open", 3, "Choose from: torus, plane"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_faulty_header_is_refused_with_its_line(tmp_path, header, line, cause):
    path = write(tmp_path, header)
    assert re.match(re.escape(f"{path}, line {line}: ") + ".*" + re.escape(cause), refusal(path))


@pytest.mark.parametrize(
    ("code", "line", "cause"),
    [
        ("/* two\nlines */\nvoid update(inout Cell me) { me.levle = 1; }", 6, "levle"),
        ("void update(inout Cell me) {\n  for (;;) {}\n  me.level = oops;\n}", 6, "`oops' undeclared"),
        (f"{IDLE}\nvec3 colour(Cell me) {{ return 1; }}", 5, "`colour'"),
        ("void update(inout Cell me) { me.level = wrap(1, 2); }", 4, "wrap"),  # Ferment's own are out of reach
        ("void update(Cell me) {}", 4, 'must have the form "void update(inout Cell me)"'),
        ("void updaet(inout Cell me) {}", 3, 'There is one called "updaet"'),
        (f"const int N = 2;\nivec2 p = place;\n{IDLE}", 5, "a global cannot use place"),
        (f"float f() {{ return random(0); }}\nfloat r = f();\n{IDLE}", 5, "a global cannot use random"),
        ("void update(inout Cell me) { discard; }", 4, 'write "return"'),
        ("void update(inout Cell me) { at(abs(1), 0).level += 1; }", 4, "only itself"),
        (f"#version 330\n{IDLE}", 4, "no #version"),
        (f"{IDLE}\nvoid main() {{}}", 5, "no main"),
        (f"uniform float rate;\n{IDLE}", 4, 'under "parameters:"'),
        ("void update(inout Cell me) { me.level = −1; }", 4, "U+2212"),
        (f"{IDLE}\n/* and so on", 5, "never ends"),
        ("void update(inout Cell me) { me.level = count(levle, 1); }", 4, 'Did you mean "level"?'),
        ("void update(inout Cell me) { me.level = int(total(level)); }", 4, "one of the header's counts"),
    ],
)
def test_faulty_code_is_refused_with_its_line(tmp_path, code, line, cause):
    path = write(tmp_path, ONE, code)
    message = refusal(path)
    assert re.match(re.escape(f"{path}, line {line}: ") + ".*" + re.escape(cause), message)
    assert names.PREFIX not in message


def test_a_drivers_complaint_is_put_in_the_models_own_words(tmp_path):
    code = "void update(inout Cell me) { me.level = count_within(level, 1, r); }"
    message = refusal(write(tmp_path, f"{ONE}\nparameters: {{r: 3}}", code))
    assert ("count_by" in message, 'r is a float. For a whole number, give it "type: int"' in message) == (False, True)
    path = write(tmp_path, ONE, "int f(int n) { return f(n - 1); }\nvoid update(inout Cell me) { me.level = f(2); }")
    assert re.match(re.escape(str(path)) + ".*recursion", refusal(path))


def test_a_count_cannot_rest_on_a_total(tmp_path):
    code = f"{IDLE}\nfloat mean() {{ return total(big); }}\nint big(Cell me) {{ return int(mean() > 1.0); }}"
    assert "line 7: big is a count" in refusal(write(tmp_path, f"{ONE}\ncounts: [big]", code))


def test_any_other_name_works(tmp_path):
    chosen = "values settings copy json self x rgb level wraps layer0 drawn start pages sample claim _hidden".split()  # noqa: SIM905
    header = "fields: {roll: {type: int}, colour: {states: [none, all]}, y: {type: int}}\nphases: [partner]"
    header += "\nparameters: {" + ", ".join(f"{name}: {{type: int, default: 1}}" for name in chosen) + "}"
    code = f"""
        #define LAYERS 100
        const int background = 1000;
        int wrap(int n) {{ return n + LAYERS; }}
        float random(vec2 seed) {{ return seed.x; }}
        void partner(inout Cell me) {{
            int count = count(colour, NONE), total = background;
            me.roll = wrap({" + ".join(chosen)}) + total + ivec3(7, 8, 9).rgb.x * int(random(vec2(random(0))) < 1.0);
            me.y = count;
            me.colour = ALL;
        }}"""
    path = write(tmp_path, header, code)
    world = ferment.load(path, size=3, values=2, settings=3, self=4)
    world.set(values=5, self=6, copy=7)
    world.save(tmp_path / "w.ferment")
    world = ferment.load(tmp_path / "w.ferment")
    world.step()
    assert [world.field(name)[0, 0] for name in world.fields] == [12 + 5 + 3 + 6 + 7 + 1107, 1, 8]
    command = "run", path, "--size", 3, "--seed", 1, "--checkpoint", tmp_path / "c.ferment", "--steps"
    assert [cli(*command, steps, "--set", f"start={n}").status for steps, n in ((1, 2), (2, 2), (3, 3))] == [0, 0, 2]


def test_the_docs_list_every_name_that_is_refused():
    section = (ROOT / "docs/models.md").read_text("utf-8").partition("## Names")[2].partition("\n## ")[0]
    assert [name for name in (*names.GIVEN, *names.OPTIONS, *names.STATISTICS) if f"`{name}`" not in section] == []


def test_parameters_take_their_types_and_ranges(tmp_path):
    header = "fields: {a: {type: float}}\nparameters:\n  density: {range: [0.5, 1]}\n  n: {type: int, range: [1, 9]}"
    header += "\n  flip: {type: bool}\n  tiny: 5e-6\n  first: {default: 7%, start: yes}"
    path = write(tmp_path, header, "void update(inout Cell me) { me.a = (flip ? -density : tiny) * float(n); }")
    world = ferment.load(path, size=1)
    assert dict(world.parameters) == {"density": 0.5, "n": 1, "flip": False, "tiny": 5e-6, "first": 0.07}
    for wrong in ({"n": 10}, {"n": 1.5}, {"flip": 2}, {"tiny": 1e39}, {"first": 0}):
        with pytest.raises(ferment.FermentError, match=next(iter(wrong))):
            world.set(**wrong)
    result = cli("run", path, "--size", 1, "--steps", 1, "--density", "75%", "--set", "flip=true", "--set", "n=2")
    assert re.search(r"a.mean +-1\.5", result.out)


def test_a_size_that_does_not_fit_is_refused():
    with pytest.raises(ferment.FermentError, match="multiples of 2. Use 34x22"):
        ferment.load("ising", size=(33, 22))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("wildfire.glsl", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
        ("wildfire.txt", lambda text: text.encode("utf-16")),
        ("wildfire.GLSL.gz", lambda text: gzip.compress(text.replace("    ", "\xa0   ").encode())),
    ],
)
def test_it_is_the_same_model_however_it_is_saved(tmp_path, name, save):
    (tmp_path / name).write_bytes(save(WILDFIRE.read_text()))
    assert ferment.load(tmp_path / name, size=1)._simulation.model == read_model(WILDFIRE)


@pytest.mark.parametrize(
    "header",
    [
        "// Größe\n\n/*ferment\n  fields:  # facade\n    level: {type: int}\n*/",
        "/** Ferment\n * fields:\n *   level: {type: int}\n **/",
        '/* ferment {"fields": {"level": {"type": "int"}}, "size": null} */',
    ],
)
def test_the_header_is_read_as_people_write_comments(tmp_path, header):
    (tmp_path / "model").write_text(f"{header}\n{IDLE}", "utf-8")
    assert ferment.load(tmp_path / "model", size=1).fields == ("level",)
