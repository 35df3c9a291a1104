"""Generated input. It is the same in every run, so a folder may keep it."""

import shutil
from collections.abc import Callable
from pathlib import Path


def generated(folder: Path, fill: Callable[[Path], object]) -> Path:
    """The folder gets its name only once it is whole."""
    if not folder.exists():
        unfinished = folder.with_name(f"{folder.name}.unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        fill(unfinished)
        unfinished.rename(folder)
    return folder
