"""The answers of the jobs in worker/pair_requests.cpp, worked out by NumPy with no shuffle."""

import binascii
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .worker import Reply

type Numbers = NDArray[np.uint64]

PAIR_BYTES = 16
WORD_BYTES = 13
WORDS_IN_A_LINE = 12


def numbers(end: int) -> Iterator[Numbers]:
    step = WORDS_IN_A_LINE << 14
    for start in range(0, end, step):
        yield np.arange(start, min(start + step, end), dtype=np.uint64)


def mix(bits: Numbers) -> Numbers:
    """SplitMix64's finaliser."""
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return bits ^ (bits >> 31)


def key_of(position: Numbers, seed: int) -> Numbers:
    return mix(position + (seed << 40))


def answer(count: int, pair: Callable[[Numbers], tuple[Numbers, Numbers]]) -> Reply:
    """The count and the order-free digest of `pair(0)`, `pair(1)` and so on."""
    total = 0
    for positions in numbers(count):
        keys, values = pair(positions)
        total += int((keys * (2 * values + 1)).sum())
    return {"count": count, "digest": total % 2**64 >> 16}


def sorted_pairs(size: int, seed: int) -> Reply:
    return answer(size, lambda i: (key_of(i, seed), i)) | {"descents": 0}


def grouped_pairs(size: int, seed: int) -> Reply:
    """Every second pair has one key. The others share theirs in fours."""
    small = size // 8
    values = answer(size, lambda i: (key_of(i % 2 * (1 + i // 2 % small), seed), i))
    return values | {"groups": 1 + small, "largest": size - size // 2}


def joined_pairs(size: int, seed: int) -> Reply:
    """Each side has half of the pairs, and half of a side's keys are on the other side too."""
    side, shift = size // 2, size // 4
    return answer(side - shift, lambda i: (key_of(i + shift, seed), (i + shift) + 3 * i))


def word_of(position: Numbers, seed: int) -> Numbers:
    """A different number of twelve hexadecimal digits for each position."""
    return (position + seed) * 0x9E3779B97F4B % 2**48


def write_words(path: Path, distinct: int, seed: int) -> None:
    """Writes every word, and then every word again."""
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        for positions in numbers(2 * distinct):
            words = word_of(positions % distinct, seed).astype(">u8").view(np.uint8)
            text = bytearray(binascii.hexlify(words.reshape(-1, 8)[:, 2:].tobytes(), " ", 6))
            line = WORD_BYTES * WORDS_IN_A_LINE
            np.frombuffer(text, np.uint8)[line - 1 :: line] = ord("\n")
            file.write(text + b"\n")
    draft.rename(path)


def counted_words(distinct: int, seed: int) -> Reply:
    return answer(distinct, lambda i: (word_of(i, seed), np.full_like(i, 2)))
