"""Random rule tables and trees, as text."""

from ferment.models.life.rules.tables.symmetries import INPUTS, OFFERED

KINDS = [(neighbourhood, symmetry) for neighbourhood, offered in OFFERED.items() for symmetry in offered]
SPREADING = "@RULE Spreading\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n010002\n200001\n"


def random_table(random, neighbourhood, symmetry, states, name="Random"):
    """With variables that stand once and twice, and lines that overlap. Empty space stays empty."""
    cells = len(INPUTS[neighbourhood])
    lines = [f"n_states:{states}", f"neighborhood:{neighbourhood}", f"symmetries:{symmetry}"]
    lines += [f"var any{n}={{{','.join(map(str, range(states)))}}}" for n in range(cells)]
    for letter in "zam":
        members = random.permutation(states)[: max(2, min(states // 2, 12))]
        lines.append(f"var {letter}={{{','.join(map(str, members))}}}")
    lines.append(",".join("0" * (cells + 1)))
    for _ in range(12):
        entries = [f"any{n}" for n in range(cells)]
        for place in random.choice(cells, min(cells, 4), replace=False):
            entries[place] = random.choice([*"zam", "0", str(random.integers(states))])
        outputs = [str(random.integers(states)), *(each for each in entries if each in "zam")]
        lines.append(",".join([*entries, random.choice(outputs)]))
    return f"@RULE {name}\n@TABLE\n" + "\n".join(lines) + "\n"


def random_tree(random, neighbours, states, name="Random"):
    lines = []
    below = list(range(states))
    for depth in range(1, neighbours + 2):
        nodes = [[below[0], *random.choice(below, states - 1)]]  # the first leads to 0 in empty space
        nodes += [random.choice(below, states) for _ in range(0 if depth > neighbours else 5)]
        below = list(range(len(lines), len(lines) + len(nodes)))
        lines += [" ".join(map(str, [depth, *node])) for node in nodes]
    head = f"num_states={states}\nnum_neighbors={neighbours}\nnum_nodes={len(lines)}\n"
    return f"@RULE {name}\n@TREE\n{head}" + "\n".join(lines) + "\n"
