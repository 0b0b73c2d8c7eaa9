"""Rewrites a fragment shader for one world as one for a batch. shaders/lib/batch.glsl says how that works."""

import re
from functools import partial

from ferment.gl.shading.sources import Expanded

HEAD = "lib/batch.glsl"
UNIFORMS = re.compile(r"^\s*uniform\s+(\w+)\s+([\w\s,]+);")
IN_BATCH = {"gl_FragCoord": "batch_coord", "texelFetch": "batch_fetch", "textureLod": "batch_texture"}
REPLACED = re.compile(rf"\b({'|'.join(IN_BATCH)})\b")

OwnUniforms = tuple[tuple[str, str, int], ...]  # of each: its name, the function of HEAD that reads it, its first word


def as_batched(fragment: Expanded, head: Expanded, own: OwnUniforms) -> Expanded:
    """`head` is HEAD, and `own` are the uniforms of which each world has its own value."""
    declare = partial(_declarations, {name: (function, word) for name, function, word in own})
    lines = []
    for line, origin in zip(fragment.text[:-1].split("\n"), fragment.origins, strict=True):
        lines.append((UNIFORMS.sub(declare, REPLACED.sub(lambda name: IN_BATCH[name[0]], line)), origin))
        if re.match(r"\s*#\s*version\b", line):
            lines += zip(head.text[:-1].split("\n"), head.origins, strict=True)
    origins = tuple(origin for _, origin in lines)
    return Expanded("\n".join(text for text, _ in lines) + "\n", origins, fragment.overrides)


def _declarations(own: dict[str, tuple[str, int]], uniforms: re.Match[str]) -> str:
    """A world's own become variables with first values, since the first values of other globals may use them."""
    kind, names = uniforms[1], uniforms[2].replace(",", " ").split()
    return " ".join(
        f"{kind} {name} = {_value(kind, *own[name])};" if name in own else f"uniform {kind} {name};" for name in names
    )


def _value(kind: str, function: str, first_word: int) -> str:
    words = [f"{function}({first_word + n})" for n in range(int(kind[-1]) if "vec" in kind else 1)]
    if kind.startswith(("float", "vec")):
        words = [f"uintBitsToFloat({word})" for word in words]
    return f"{kind}({', '.join(words)})"
