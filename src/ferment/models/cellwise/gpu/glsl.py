"""The GLSL of a cell's fields, which is generated from the header. shaders/cellwise/cell.glsl is an example."""

from ferment.core.model.fields import NO_STATE, Field
from ferment.models.cellwise.gpu.layout import WordLayout
from ferment.models.cellwise.names import GLSL_TYPES, own, type_of

FLOAT_SCALE = 2.0**-24  # of each float that is summed, so that a sum of the largest is still finite


def member(field: Field) -> str:
    return f"me.{own(field.name)}"


def is_valid(field: Field) -> str:
    if field.states:
        return f"{member(field)} < {len(field.states)}"
    return f"({' && '.join(f'is_finite({number})' for number in _numbers(field))})" if field.is_float else "true"


def as_vec4(field: Field) -> str:
    """A number or a vector of the cell `me`, filled out as a texture's missing channels are."""
    return f"vec4({', '.join([*_numbers(field), *('0.0', '0.0', '0.0', '1.0')[field.cell_numbers :]])})"


def as_amount(field: Field, value: str) -> str:
    """One float for a field's value, or for one number of an array: for a vector, its length."""
    if field.type == "int64":
        return f"(float(int({value}.y + ({value}.x >> 31))) * 4294967296.0 + float(int({value}.x)))"
    return f"length({value})" if field.is_vector else f"float({value})"


def as_texels(words: list[str]) -> str:
    padded = words + ["0u"] * (-len(words) % 4)
    return ", ".join(f"uvec4({', '.join(padded[n : n + 4])})" for n in range(0, len(padded), 4))


def _word(number: int) -> str:
    return f"words[{number // 4}][{number % 4}]"


def _numbers(field: Field) -> list[str]:
    return [f"{member(field)}[{index}]" for index in range(field.length)] or [member(field)]


def _from_words(field: Field, words: range) -> str:
    convert = "uintBitsToFloat" if field.is_float else GLSL_TYPES[field.type]
    if field.length:
        return f"{type_of(field)}({', '.join(f'{convert}({_word(number)})' for number in words)})"
    return f"{convert}({', '.join(map(_word, words))})"


def _to_words(field: Field) -> list[str]:
    value = member(field)
    if field.states:  # with 256 states, only the texture has room to say that a value is none of them
        return [f"min(uint({value}), {max(NO_STATE, len(field.states))}u)"]
    if field.type == "int64":
        return [f"{value}.x", f"{value}.y"]
    return [f"floatBitsToUint({number})" if field.is_float else f"uint({number})" for number in _numbers(field)]


def cell(layout: WordLayout) -> str:
    fields = list(layout.words)
    layers = range(layout.layers)
    defaults = layout.defaults()
    packed = [word for field in fields for word in _to_words(field)]
    afresh = [n for field in fields if field.scratch for n in layout.words[field]]
    tests = [f"!({is_valid(field)}) ? {n}u : " for n, field in enumerate(fields, 1) if not field.scratch]
    first = " | ".join(_to_words(fields[0]))  # by its bits, as a driver may take a tiny float for 0
    cut = "0u"
    if layout.cut_word is not None:
        packed.append("cut")
        cut = _word(layout.cut_word)
    return f"""\
struct Cell {{ {" ".join(f"{type_of(field)} {own(field.name)};" for field in fields)} }};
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
bool is_populated(Cell me) {{ return ({first}) {"<< 1 " if fields[0].is_float else ""}!= 0u; }}
bool is_valid(Cell me) {{ return {" && ".join(is_valid(field) for field in fields if not field.scratch)}; }}
uint invalid_field(Cell me) {{ return {"".join(tests)}0u; }}
"""
