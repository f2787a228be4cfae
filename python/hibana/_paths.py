"""Paths as Spark's users write them."""

import os
import re

type PathLike = str | os.PathLike[str]


def local_path(path: PathLike) -> str:
    """Without `file:`. Other schemes are refused by name."""
    text = re.sub("(^|,)file:(//)?(?=/)", r"\1", os.fspath(path))
    if scheme := re.match(r"[a-z][a-z0-9]*://", text):
        raise NotImplementedError(f"{text}: Hibana does not support {scheme[0]} paths")
    return text
