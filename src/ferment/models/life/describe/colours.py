"""The colours of a world whose states are kinds of cell, and not the ages of dying ones."""

from ferment.core.model.appearance import Ink
from ferment.models.life.rules.tables.table import Table

HISTORY_INKS = {
    "once_alive": Ink(dark="1c2f57", light="d5dff5"),
    "marked_alive": Ink(dark="fff0fb", light="7a1f6b"),
    "marked": Ink(dark="c4384f", light="f08c9b"),
    "start": Ink(dark="ffd84d", light="c98a00"),
    "wall": Ink(dark="6b7585", light="858e9c"),
}
HISTORY_STATE_INKS = ("empty", "high", *HISTORY_INKS)
# States 7 to 25, in hues near Golly's. Live ones stand out from the ground, and trails and labels do so less.
SUPER_INKS = {
    "trail_end_alive": Ink(dark="ff79c0", light="c2187a"),
    "trail_end": Ink(dark="6a2480", light="d9b3e6"),
    "alive_trail_2": Ink(dark="38bdff", light="0669c4"),
    "trail_2": Ink(dark="12476b", light="b3dcf2"),
    "alive_trail_3": Ink(dark="2fd6d6", light="0a7f8c"),
    "trail_3": Ink(dark="134a34", light="bfe6cc"),
    "no_trail_1": Ink(dark="dfe6ee", light="20242b"),
    "vanishing_label": Ink(dark="b8492f", light="f5a58c"),
    "no_trail_2": Ink(dark="ff9485", light="c9402e"),
    "removable_label": Ink(dark="99516b", light="e3a9bd"),
    "no_trail_3": Ink(dark="ffa52e", light="b85c00"),
    "cycling_label_1": Ink(dark="b09d78", light="d1b985"),
    "no_trail_4": Ink(dark="a8f4ff", light="3b4fd1"),
    "cycling_label_2": Ink(dark="9aa0a8", light="b9bdc4"),
    "no_trail_5": Ink(dark="c8f56e", light="667a00"),
    "cycling_label_3": Ink(dark="bd8c99", light="edc2cf"),
    "no_trail_6": Ink(dark="2ee66b", light="158a2a"),
    "hidden_label": Ink(dark="000000", light="efede6"),
    "no_trail_7": Ink(dark="ff2e88", light="e6005c"),
}
SUPER_STATE_INKS = (*HISTORY_STATE_INKS, *SUPER_INKS)
# Of those, where cells share a pixel, so that trails do not hide the living.
FAR_WEIGHTS = (0, 1, 0.1, 1, 0.5, 1, 0.5, 1, 0.5, 1, 0.1, 1, 0.1, *[1, 0.5] * 5, 1, 0, 1)


def table_inks(table: Table) -> dict[str, Ink]:
    return {f"state_{state}": ink for state, ink in enumerate(table.inks) if state}
