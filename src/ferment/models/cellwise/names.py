"""Which names a model may choose, and what they are called in its shaders."""

import re

from ferment.core.model.fields import Field

NAME = re.compile("[A-Za-z_][A-Za-z0-9_]{0,63}")
PREFIX = "own0"  # put before a model's names, so that none can meet one of Ferment's or of a later GLSL
PREFIXES = re.compile(r"\bown\d+")  # each struct has another number
SWIZZLE = re.compile("[xyzw]{1,4}|[rgba]{1,4}|[stpq]{1,4}")  # these stay as they are
GLSL_TYPES = {"uint8": "int", "int32": "int", "float32": "float", "int64": "uvec2"}  # the last as in lib/wide.glsl

# These three are frozen with version 1 of the format, and docs/models.md lists them.
# A helper that is not in GIVEN, such as claim, gives way to a model's own name.
GIVEN = (
    *("Cell", "at", "inside", "count", "count_within", "total", "place", "size", "generation"),
    *("random", "random_shared", "random_at"),
)
OPTIONS = ("source", "topology", "seed", "max_size", "engine", "shaders", "rule", "rule_folder", "name", "events")
STATISTICS = ("model", "width", "height", "population", "invalid")

TYPE = r"void|bool|u?int|float|[biu]?vec[234]|mat[234](?:x[234])?"
KEYWORDS = """
    attribute const uniform varying layout centroid flat smooth noperspective break continue do for while switch case
    default if else in out inout true false invariant discard return lowp mediump highp precision struct defined main
    common partition active asm class union enum typedef template this packed goto inline noinline volatile public
    static extern external interface long short double half fixed unsigned superp input output filter sizeof cast
    namespace using row_major
"""
FUNCTIONS = """
    radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 sqrt inversesqrt
    abs sign floor trunc round roundEven ceil fract mod modf min max clamp mix step smoothstep isnan isinf
    floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat length distance dot cross normalize faceforward
    reflect refract matrixCompMult outerProduct transpose determinant inverse lessThan lessThanEqual greaterThan
    greaterThanEqual equal notEqual any all not dFdx dFdy fwidth
"""
FAMILIES = r"""
    [hdf]vec[234] | noise[1234] | (gl|GL)_\w* | __\w+__ | texelFetch(Offset)?
    | texture(Size|(Proj)?(Lod|Grad)?(Offset)?)
    | [iu]?(sampler|image)([123]D|Cube|Buffer)(Rect|MS)?(Array)?(Shadow)?
"""
GLSL = re.compile("|".join([TYPE, FAMILIES, *KEYWORDS.split(), *FUNCTIONS.split()]), re.VERBOSE)


def own(name: str) -> str:
    return name if SWIZZLE.fullmatch(name) else PREFIX + name


def type_of(field: Field) -> str:
    """A field's type in GLSL."""
    if field.is_vector:
        return f"vec{field.length}"
    return GLSL_TYPES[field.type] + (f"[{field.length}]" if field.length else "")


def why_refused(name: str, *, only_in_code: bool = False) -> str:
    """Why a header cannot declare it, if it cannot. One that is `only_in_code` never meets an option or a statistic."""
    if GLSL.fullmatch(name) or "__" in name:
        return "is one of GLSL's own"
    if name in GIVEN:
        return "is one that every model is given"
    if name in OPTIONS and not only_in_code:
        return "is an option of every world or sweep"
    if name in STATISTICS and not only_in_code:
        return "is a statistic of every model"
    return ""
