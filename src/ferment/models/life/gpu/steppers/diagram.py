"""Many arrangements as one binary decision diagram, which takes far fewer gates than testing each."""

from collections.abc import Collection

CELLS = 9  # as `around` in shaders/life/lib/isotropic.glsl has them


def as_statements(arrangements: Collection[int]) -> list[str]:
    """GLSL that returns where the cells are in one of them."""
    names: dict[str, str] = {}

    def node(fates: tuple[bool, ...]) -> str:
        if len(set(fates)) == 1:
            return "uvec4(ALL)" if fates[0] else "uvec4(0u)"
        half = len(fates) // 2
        off, on = node(fates[:half]), node(fates[half:])
        if off == on:
            return off
        return names.setdefault(f"pick(around[{half.bit_length() - 1}], {on}, {off})", f"node{len(names)}")

    root = node(tuple(each in arrangements for each in range(1 << CELLS)))
    return [*(f"uvec4 {name} = {value};" for value, name in names.items()), f"return {root};"]
