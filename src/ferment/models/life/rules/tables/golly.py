"""Where an installed Golly keeps its rule files."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

import platformdirs

from ferment.util.paths import as_path, real_path

VARIABLE = "FERMENT_GOLLY_RULES"  # folders to use in place of these, parted as in PATH
# Golly for Windows and macOS is a folder that users put where they like, and most often in one of these.
USUAL_PARENTS = ("/Applications", "~/Applications", "~", "C:/", "C:/Program Files")


def golly_folders() -> list[Path]:
    """Return the folders that may hold Golly's rules. As in Golly, the user's own come first."""
    if VARIABLE in os.environ:
        return [as_path(folder) for folder in os.environ[VARIABLE].split(os.pathsep) if folder]
    own = [
        as_path("~/.golly"),
        platformdirs.user_data_path("Golly", appauthor=False, roaming=True),
        as_path("~/snap/golly/current/.golly"),
    ]
    chosen = [folder for home in own for folder in _chosen_in(home / "GollyPrefs")]
    return list(dict.fromkeys([*chosen, *(home / "Rules" for home in (*own, *_installations()))]))


def rules_beside_patterns(folder: Path) -> list[Path]:
    """For a folder that is within a Golly's `Patterns`, return that Golly's `Rules`."""
    if VARIABLE in os.environ:
        return []
    folder = real_path(folder)
    return [each.parent / "Rules" for each in (folder, *folder.parents) if each.name == "Patterns"]


def _chosen_in(preferences: Path) -> list[Path]:
    """The folder that Golly's preferences name as "Your Rules"."""
    with suppress(OSError):
        return list(map(Path, re.findall(r"(?m)^user_rules=([^\0\n]+)", preferences.read_text("utf-8", "replace"))))
    return []


def _installations() -> list[Path]:
    found = [
        Path(each) for each in platformdirs.site_data_dir("golly", appauthor=False, multipath=True).split(os.pathsep)
    ]
    for program in filter(None, map(shutil.which, ("golly", "bgolly"))):
        folder = real_path(Path(program)).parent
        found += [folder, folder.parent / "share" / "golly"]
    for parent in filter(Path.is_absolute, map(as_path, USUAL_PARENTS)):
        with suppress(OSError):
            found += sorted(parent.glob("[Gg]olly*"), reverse=True)  # the newest version first
    return found
