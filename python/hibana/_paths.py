"""Paths as Spark's users write them."""

import os
import re
from pathlib import Path
lazy import glob

from hibana.errors import InputError

type PathLike = str | os.PathLike[str]


def local_path(path: PathLike) -> str:
    """Without `file:`. Other schemes are refused by name."""
    text = re.sub("(^|,)file:(//)?(?=/)", r"\1", os.fspath(path))
    if scheme := re.match(r"[a-z][a-z0-9]*://", text):
        raise NotImplementedError(f"{text}: Hibana does not support {scheme[0]} paths")
    return text


def files_of(path: PathLike) -> list[str]:
    """The files of a path, a folder, a glob or a comma list, but not those named `_*` or `.*`."""
    text = local_path(path)
    files = []
    for item in [text] if Path(text).exists() else text.split(","):
        if Path(item).is_file():
            files.append(Path(item))
            continue
        matches = [item] if Path(item).is_dir() else sorted(glob.glob(item))  # noqa: PTH207
        if not matches:
            raise InputError(f"{item}: no such file or folder")
        for match in map(Path, matches):
            inside = sorted(match.iterdir()) if match.is_dir() else [match]
            files += [file for file in inside if file.is_file() and file.name[0] not in "_."]
    return [str(file.absolute()) for file in files]
