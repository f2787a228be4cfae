"""Python's csv and json modules as the other side of Hibana's readers and writers.

    oracle.py write csv|json FILE LISTING   writes awkward rows, and lists them
    oracle.py read csv|json FOLDER LISTING  lists the rows of a folder of parts

A listing spells each value in a way that has no traps, as round_trip_test.cpp does too.
"""

import csv
import json
import math
import random
import struct
import sys
from pathlib import Path

COLUMNS = ["name", "count", "weight", "flag", "note", "rank"]
PIECES = [*'a ,;\t"\\\r\n#[{é\u2028\ufeff\0😀', "\r\n", '""', "NaN", "null"]


def spell(value):
    match value:
        case None:
            return "-"
        case str():
            return "x" + value.encode().hex()
        case float():
            return "nan" if math.isnan(value) else struct.pack("<d", value).hex()
        case _:
            return str(int(value))


def awkward_rows():
    draw = random.Random(1)

    def text():
        return "".join(draw.choices(PIECES, k=draw.randrange(6)))

    for _ in range(600):
        weight = struct.unpack("<d", draw.randbytes(8))[0]
        yield {
            "name": text(),
            "count": draw.choice([0, -(2**63), 2**63 - 1, draw.randrange(-999, 999)]),
            "weight": draw.choice(
                [weight, weight, 0.1, -0.0, 5e-324, math.inf, -math.inf, math.nan]
            ),
            "flag": draw.random() < 0.5,
            "note": draw.choice([None, text()]),
            "rank": draw.choice([None, draw.randrange(99)]),
            "spare": text(),
        }


def write(kind, path):
    rows = list(awkward_rows())
    with path.open("w", newline="") as file:
        if kind == "csv":
            writer = csv.DictWriter(file, sorted(rows[0]), quoting=csv.QUOTE_STRINGS)
            writer.writeheader()
            writer.writerows(rows)
        else:
            for number, row in enumerate(rows):
                spare = {"spare": {"name": [row["spare"], None, math.nan]}}
                print(json.dumps(row | spare, sort_keys=True, ensure_ascii=number % 2), file=file)
    return rows


def read(kind, folder):
    for part in sorted(folder.glob("part-*")):
        with part.open(newline="") as file:
            if kind == "json":
                yield from map(json.loads, file)
                continue
            for row in csv.DictReader(file, quoting=csv.QUOTE_NOTNULL, strict=True):
                yield row | {
                    "count": int(row["count"]),
                    "weight": float(row["weight"]),
                    "flag": {"true": True, "false": False}[row["flag"]],
                    "rank": row["rank"] and int(row["rank"]),
                }


if __name__ == "__main__":
    action, kind, path, listing = sys.argv[1:]
    rows = {"write": write, "read": read}[action](kind, Path(path))
    lines = (" ".join(spell(row[name]) for name in COLUMNS) + "\n" for row in rows)
    Path(listing).write_text("".join(lines))
