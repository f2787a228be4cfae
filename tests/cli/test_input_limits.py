"""Input past a limit is refused while the process is still small."""

import gzip
from compression import zstd

import pytest

ROWS = b"1 2\n" * (1 << 22)


def wide_window():
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 30})
    return packer.compress(b"1 2\n") + packer.flush()


PAST_A_LIMIT = {
    "line": (lambda: b"1 2\n" + b"x" * (20 << 20), "limit of 1048576 bytes"),
    "packed line": (lambda: zstd.compress(b"x" * (100 << 20)), "limit of 1048576 bytes"),
    "quote": (lambda: b'1 2\n1 "2\n' + ROWS, "t:2: a quote is not closed"),
    "fields": (lambda: b"a," * 20_000 + b"a\n", "limit of 16384 fields"),
    "number": (lambda: b"1 2 1e31\n", "limit of 1e30"),
    "gzip": (lambda: gzip.compress(ROWS) * 300, "gzip archive unpacks to more than the limit"),
    "zstd": (lambda: zstd.compress(ROWS) * 300, "zstd archive unpacks to more than the limit"),
    "window": (wide_window, "limit of 128 MiB"),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_under_a_memory_cap(refusal_under_a_memory_cap, write, limit):
    make, message = PAST_A_LIMIT[limit]
    write("t", make())
    assert message in refusal_under_a_memory_cap("distances t --from=1 --directed")
