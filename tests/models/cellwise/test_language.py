"""A model's code has one meaning on every driver, and code that is too large never reaches one."""

import gc
import re
import subprocess

import numpy as np
import pytest

import ferment
from ferment.gl.shading import programs
from ferment.gl.shading.compute import as_compute
from ferment.gl.shading.sources import ShaderFiles
from ferment.models.cellwise.files import built_in_models, read_model
from ferment.models.cellwise.gpu.passes import Passes
from tests.models.cellwise.samples import IDLE, write
from tests.support import require

ONE = "fields: {a: {type: int}}"

# Each line of `update` is one cell's. `n` is -7, which no compiler knows.
CASES = {
    "n % 3": 2,
    "-n % -3": -2,
    "(ivec3(n, 8, -9) % 5).z + 10 * (n % ivec2(4, -4)).y": -29,
    "int((uvec4(n + 20) % uvec4(5u, 0u, 6u, 7u)).w)": 6,
    "(v.yx %= 4).y + 10 * v.x": 11,
    "(pair[k++] %= 5) + 10 * k + 100 * pair[0]": 313,
    "-7 % 3 * 2 % -3": -2,
    "WRAPPED + sized.length()": 6,
    "MOD(n - 1, 3)": 1,
    "int(unset) + int(grid[1][1]) + ant.legs[2] + int(ant.awake) + many[99 + n] + later[70 + n] + shared_": 0,
    "forgets(n)": 0,
    "sometimes(n)": 0,
    "afresh()": 3,
    "labelled(n)": 5,
    "JOIN(thir, ty) + joined": 35,
    "chain(n + 100)": 93,
    "int(float[2](1.5, 2.5)[n + 8] * 2.) + 0x10 + 010": 29,
    "CHOSEN": 1,
    " + ".join(["digits(-n * 100)"] * 20): 60,  # unless they are fenced, so many loops take minutes to compile
}
TRICKY = (
    """\
#define MOD(a, b) \\
    ((a) % (b))
#define JOIN(a, b) a##b
#if defined(MOD) && !defined NOTHING && -1 % 3 == 2
#define CHOSEN 1
#else
this is { no code
#endif
precision highp float;
struct Ant { int legs[6]; bool awake; };
const int WRAPPED = -1 % 5, thirty = 30, joi\\
ned = 5;
int shared_, later[80];
void leaves(int n, out int rest) { if (n > 0) rest = 9; }
int forgets(int n) { int rest = 5; leaves(n, rest); return rest; }
int sometimes(int n) { if (n > 0) return 9; }
int afresh() { int sum = 0; for (int i = 0; i < 3; i++) { int step_; step_++; sum += step_; } return sum; }
int digits(int n) { int found = 0; if (n > 0) do found++; while ((n /= 10) > 0); else found--; return found; }
int labelled(int n) { switch (n % 4) { case -3 % 4: return 5; default: return 6; } }
int chain(int n) { int found = -1; """
    + " else ".join(f"if (n == {n}) found = {n};" for n in range(100))
    + """ return found; }
void update(inout Cell me) {
    int n = generation - 8, k = 0, pair[2] = int[](n, n), sized[-1 % 3], many[100];
    ivec2 v = ivec2(n);
    float unset; mat2 grid; Ant ant;
    if (place.x == 0) { unset = 1.; grid[1][1] = 1.; ant.legs[2] = many[92] = later[63] = shared_ = 1; }
"""
    + "".join(f"    if (place.x == {x}) me.a = {case};\n" for x, case in enumerate(CASES))
    + "}"
)


def test_what_glsl_leaves_undefined_has_its_documented_value(tmp_path):
    world = ferment.load(write(tmp_path, ONE, TRICKY), size=(len(CASES), 1))
    world.step()
    assert dict(zip(CASES, world.cells()[0].tolist(), strict=True)) == CASES


def test_the_remainder_is_numpys(tmp_path):
    numbers = np.array([0, 1, -1, 2, -2, 3, -3, 7, -7, 16, -16, 1000003, -1000003, 2**31 - 1, -(2**31)], np.int32)
    a, b = np.meshgrid(numbers, numbers)
    header = "fields: {a: {type: int}, b: {type: int}}"
    world = ferment.load(write(tmp_path, header, "void update(inout Cell me) { me.a %= me.b; }"), size=len(a))
    world.paint(0, 0, a)
    world.paint(0, 0, b, field="b")
    world.step()
    with np.errstate(all="ignore"):
        assert np.array_equal(world.cells(), a % b)


def test_glslang_accepts_what_is_generated(tmp_path):
    colour = "\nvec3 colour(Cell me) { while (me.a > 0) me.a--; return vec3(me.a); }"
    files = ShaderFiles()
    for path in (write(tmp_path, ONE, TRICKY + colour), built_in_models()["schelling"]):
        passes = Passes(model := read_model(path), wraps=True)
        assert not re.search(r"[\\#]", model.code.translated)
        for shader in passes.all:
            fragment = files.expand(shader.file, shader.defines)
            for stage, expanded in (("frag", fragment), ("comp", as_compute(fragment))):
                command = [require("glslangValidator"), "--stdin", "-S", stage]
                result = subprocess.run(command, input=expanded.text, capture_output=True, text=True)
                assert result.returncode == 0, expanded.explain(result.stdout)


@pytest.mark.parametrize(
    ("code", "line", "cause"),
    [
        ("#define A \\\n  1\nvoid update(inout Cell me) {\n me.a = A + \\\n oops;\n}", 8, "`oops' undeclared"),
        ("#define F(x) x\nvoid update(inout Cell me) { me.a = F(1 +\n2);\n me.a = oops; }", 7, "`oops' undeclared"),
        ("void update(inout Cell me) {\n me.a = 1\n}", 6, 'expected ";" before "}"'),
        ("void update(inout Cell me) {\n me.a = int(1.5 % 2.);\n}", 5, "must be"),
        (f'#include "/dev/null"\n{IDLE}', 4, "no #include"),
        (f"#if 1\n{IDLE}", 4, "unterminated #if"),
    ],
)
def test_a_mistake_keeps_its_line(tmp_path, code, line, cause):
    with pytest.raises(ferment.FermentError, match=rf"mine.glsl, line {line}: .*{re.escape(cause)}"):
        ferment.load(write(tmp_path, ONE, code), size=1)


def doubling(first, form, times):
    return first + "".join(form.format(n=n, last=n - 1) for n in range(1, times + 1))


def calls(body, times):
    return doubling(f"int f0(int x) {{ {body} }}", "int f{n}(int x) {{ return f{last}(x) ^ f{last}(x + 1); }}", times)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (doubling("#define M0 1\n", "#define M{n} M{last} M{last}\n", 30) + "M30", "macros may produce"),
        ("#define D(x) x x x x x x x x\n" + "D(" * 12 + "1" + ")" * 12, "macros may produce"),
        ("#if 1 << 9999999999\n#endif", "shifts by"),
        (calls("return x;", 24), "too large to compile"),
        (calls("if (x > 3) return 1; if (x < 0) return 2; return x;", 11), "too large to compile"),
        (calls("for (int i = 0; i < x; i++) x -= i; return x;", 8), "too large to compile"),
        ("const int N = 100; int big[N * N * 10];", "may hold 16,384 numbers"),
        ("int f() { int big[]; return big[99999]; }", "may hold 16,384 numbers"),
        (doubling("struct S0 { vec4 v; };", "struct S{n} {{ S{last} p, q; }};", 30), "may hold 16,384 numbers"),
        ("int deep = " + "(" * 500 + "1" + ")" * 500 + ";", "nested 100 deep"),
    ],
    ids=range(10),
)
def test_code_past_a_limit_is_refused_before_any_driver_sees_it(tmp_path, code, cause):
    with pytest.raises(ferment.FermentError, match=rf"mine.glsl, line \d+: .*{cause}"):
        read_model(write(tmp_path, ONE, f"{code}\n{IDLE}"))


def test_only_a_few_programs_outlast_their_worlds(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "KEPT_IDLE_PROGRAMS", 2)
    monkeypatch.setattr(programs, "_programs", type(programs._programs)())

    def load(number):
        return ferment.load(write(tmp_path, ONE, f"void update(inout Cell me) {{ me.a = {number}; }}"), size=1)

    kept = load(0)
    needed = set(programs._programs)
    for number in range(1, 6):
        load(number).close()
        gc.collect()
    assert needed <= set(programs._programs)
    assert len(programs._programs) == len(needed) + 3  # with the last, which was in use when it was compiled
    kept.close()
