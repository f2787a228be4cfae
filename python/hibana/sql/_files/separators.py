"""Separators of several bytes, such as MovieLens's `::`. Arrow splits only at one byte."""

import pyarrow as pa

from hibana.errors import InputError

STAND_IN = "\x1f"


def shortened(stream: pa.NativeFile, separator: str, name: str) -> pa.NativeFile:
    """The text with `STAND_IN` for each separator, inside quotes too."""
    mark, stand_in, held = separator.encode(), STAND_IN.encode(), b""

    def shorten(piece: pa.Buffer) -> bytes:
        nonlocal held
        if stand_in in (more := piece.to_pybytes()):
            raise InputError(f"{name}: sep={separator!r} cannot split text that holds {STAND_IN!r}")
        data: bytes = (held + more).replace(mark, stand_in)
        end = max(len(data) - len(mark) + 1, 0) if more else len(data)
        held = data[end:]  # A separator may begin in it.
        return data[:end]

    return pa.TransformInputStream(stream, shorten)
