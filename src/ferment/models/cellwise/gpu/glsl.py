"""The GLSL that is generated from a model's header. shaders/cellwise/ has an example of each file."""

from typing import TYPE_CHECKING

from ferment.core.model.fields import NO_STATE, Field
from ferment.gl.shading.sources import IncludeOverride
from ferment.models.cellwise.gpu.layout import WordLayout
from ferment.models.cellwise.names import GLSL_TYPES, own

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

COUNTERS = """\
int has_{name}(int dx, int dy, {type} wanted) {{ return int(inside(dx, dy) && at(dx, dy).{name} == wanted); }}
int count_by_{name}({type} wanted) {{ return AROUND(has_{name}, wanted); }}
int count_by_{name}({type} wanted, int radius) {{
    int found = 0;
    SQUARE(dx, dy, radius) found += dx == 0 && dy == 0 ? 0 : has_{name}(dx, dy, wanted);
    return found;
}}"""


def includes(model: "CellModel") -> dict[str, IncludeOverride]:
    return {
        "cellwise/cell.glsl": IncludeOverride(f"{model.title}'s fields", _cell(model.layout)),
        "cellwise/names.glsl": IncludeOverride(f"{model.title}'s names", _names(model)),
        "cellwise/code.glsl": IncludeOverride(model.file, model.code.translated),
    }


def member(field: Field) -> str:
    return f"me.{own(field.name)}"


def is_valid(field: Field) -> str:
    if field.states:
        return f"{member(field)} < {len(field.states)}"
    return f"is_finite({member(field)})" if field.is_float else "true"


def as_texels(words: list[str]) -> str:
    padded = words + ["0u"] * (-len(words) % 4)
    return ", ".join(f"uvec4({', '.join(padded[n : n + 4])})" for n in range(0, len(padded), 4))


def _word(number: int) -> str:
    return f"words[{number // 4}][{number % 4}]"


def _from_words(field: Field, words: range) -> str:
    convert = "uintBitsToFloat" if field.is_float else GLSL_TYPES[field.type]
    return f"{convert}({', '.join(map(_word, words))})"


def _to_words(field: Field) -> list[str]:
    value = member(field)
    if field.states:  # with 256 states, only the texture has room to say that a value is none of them
        return [f"min(uint({value}), {max(NO_STATE, len(field.states))}u)"]
    if field.type == "int64":
        return [f"{value}.x", f"{value}.y"]
    return [f"floatBitsToUint({value})" if field.is_float else f"uint({value})"]


def _cell(layout: WordLayout) -> str:
    fields = list(layout.words)
    layers = range(layout.layers)
    defaults = layout.defaults()
    packed = [word for field in fields for word in _to_words(field)]
    afresh = [n for field in fields if field.scratch for n in layout.words[field]]
    tests = [f"!({is_valid(field)}) ? {n}u : " for n, field in enumerate(fields, 1) if not field.scratch]
    cut = "0u"
    if layout.cut_word is not None:
        packed.append("cut")
        cut = _word(layout.cut_word)
    return f"""\
struct Cell {{ {" ".join(f"{GLSL_TYPES[field.type]} {own(field.name)};" for field in fields)} }};
const int CELL_LAYERS = {len(layers)};
#define Words uvec4[CELL_LAYERS]
#define EACH_LAYER(words) {", ".join(f"words[{n}]" for n in layers)}
uniform usampler2D {", ".join(f"layer{n}" for n in layers)};

Words fetch_words(ivec2 p, bool there) {{
    Words words = Words({", ".join(f"texel_at(layer{n}, p)" for n in layers)});
#ifdef FIRST_PHASE
    {" ".join(f"{_word(n)} = {defaults[n]}u;" for n in afresh)}
#endif
    return Words({", ".join(f"words[{n}] & (there ? ALL : 0u)" for n in layers)});
}}

Cell as_cell(Words words) {{ return Cell({", ".join(_from_words(*pair) for pair in layout.words.items())}); }}
Words as_words(Cell me, uint cut) {{ return Words({as_texels(packed)}); }}
uint cut_in(Words words) {{ return {cut}; }}
float first_field(Cell me) {{ return float({member(fields[0])}); }}
bool is_valid(Cell me) {{ return {" && ".join(is_valid(field) for field in fields if not field.scratch)}; }}
uint invalid_field(Cell me) {{ return {"".join(tests)}0u; }}
"""


def _names(model: "CellModel") -> str:
    header = model.header
    lines = [COUNTERS.format(name=own(field.name), type=GLSL_TYPES[field.type]) for field in model.stored]
    lines += [f"const int word_of_{own(field.name)} = {words[0]};" for field, words in model.layout.words.items()]
    lines += [f"uniform {model.parameters.glsl_type(name)} {own(name)};" for name in model.parameters.settings()]
    lines += [f"const int {own(state)} = {number};" for state, number in header.constants.items()]
    lines += [f"const int total_at_{own(count)} = {number};" for number, count in enumerate(header.counts, 1)]
    return "\n".join(lines) + "\n"
