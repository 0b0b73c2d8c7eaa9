"""Rewrites a fragment shader as a compute shader, which writes the same words to the same texels."""

import re

from ferment.gl.shading.sources import Expanded

GROUP = 8  # invocations each way
MAX_LAYERS = 8
OUTPUT = re.compile(r"\s*(?:layout\s*\(\s*location\s*=\s*(\d)\s*\)\s*)?out\s+uvec4\s+(\w+)\s*(\[[^\]]*\])?\s*;\s*")
ONLY_IN_FRAGMENTS = re.compile(
    r"\b(discard|dFd[xy]|fwidth|gl_(?!FragCoord)\w+)\b|^\s*(layout\s*\(.*\)\s*)?(flat\s+)?(in|out)\s.*;"
)

HEAD = f"""\
#version 430 core
layout(local_size_x = {GROUP}, local_size_y = {GROUP}) in;
layout(binding = 0) writeonly uniform uimage2D launch_layers[{MAX_LAYERS}];
uniform int launch_layer_count;
uniform ivec4 launch_area;
#define LAUNCH_TEXEL (launch_area.xy + ivec2(gl_GlobalInvocationID.xy))
#define LAUNCH_STORE(n, words) if (n < launch_layer_count) imageStore(launch_layers[n], LAUNCH_TEXEL, words);
"""
MAIN = """\
void main() {
    if (any(greaterThanEqual(ivec2(gl_GlobalInvocationID.xy), launch_area.zw))) return;
    launch_main();
"""


def as_compute(fragment: Expanded) -> Expanded | None:
    """None if it draws anything but words, or uses what only fragments have."""
    lines = []
    stores: list[str] = []
    for line, origin in zip(fragment.text[:-1].split("\n"), fragment.origins, strict=True):
        code = line.partition("//")[0]
        if output := OUTPUT.fullmatch(code):
            layer, name, length = output.groups("")
            # The preprocessor may yet drop this output, and then drops its macro too.
            macro = f"LAUNCH_OUTPUT_{len(stores)}"
            text = f"uvec4 {name}{length};\n#define {macro}"
            stores.append(f"#ifdef {macro}\n{_store(layer or '0', name, is_array=bool(length))}\n#endif\n")
        elif ONLY_IN_FRAGMENTS.search(code):
            return None
        elif re.match(r"\s*#\s*version\b", code):
            text = HEAD
        else:
            text = re.sub(r"\bvoid\s+main\b", "void launch_main", line)
            text = text.replace("gl_FragCoord", "vec4(vec2(LAUNCH_TEXEL) + 0.5, 0.5, 1.0)")
        lines += [(part, origin) for part in text.rstrip("\n").split("\n")]
    lines += [(part, fragment.origins[0]) for part in "".join([MAIN, *stores, "}"]).split("\n")]
    origins = tuple(origin for _, origin in lines)
    return Expanded("\n".join(text for text, _ in lines) + "\n", origins, fragment.overrides)


def _store(layer: str, name: str, *, is_array: bool) -> str:
    if is_array:
        return f"    for (int i = 0; i < {name}.length(); i++) LAUNCH_STORE({layer} + i, {name}[i])"
    return f"    LAUNCH_STORE({layer}, {name})"
