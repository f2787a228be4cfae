"""The rows on writing a result of a million rows as Parquet and as a workbook."""

import json
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl

from .bench import PROGRAMS, Bench, Rows, hibana
from .measure import Result, agree, interleave, seconds_of, speedup

SCHEMA = {"vertex": pl.String, "cost": pl.Float64, "previous": pl.String}


def writer_of(peer: str, frame: pl.DataFrame, path: Path) -> Callable[[], object]:
    if peer == "Polars":
        return partial(frame.write_excel if path.suffix == ".xlsx" else frame.write_parquet, path)
    table = frame.to_pandas()
    write = table.to_excel if path.suffix == ".xlsx" else table.to_parquet
    return partial(write, path, index=False)


def write(bench: Bench, kind: str, peer: str) -> Result:
    with tempfile.TemporaryDirectory(dir=bench.folder) as name:
        roads, ours, theirs = (Path(name, file) for file in ("g.csv", f"a.{kind}", f"b.{kind}"))
        size = round(1_000_000 * bench.scale)
        hibana("generate", "road", "--size", size, "--seed", bench.seed, "--output", roads)
        words = ["distances", str(roads), "--from", "0"]
        frame = pl.read_csv(hibana(*words).encode(), schema=SCHEMA)
        write_theirs = writer_of(peer, frame, theirs)

        def time_ours() -> float:
            ours.unlink(missing_ok=True)
            command = [str(PROGRAMS / "hibana"), *words, "--timings", "--output", str(ours)]
            done = subprocess.run(command, check=True, capture_output=True, text=True)
            return float(json.loads(done.stderr.splitlines()[-1])["write"])

        def time_theirs() -> float:
            theirs.unlink(missing_ok=True)
            return seconds_of(write_theirs)

        runs = 1 if kind == "xlsx" else bench.runs
        times = interleave(runs, time_ours, time_theirs)
        read = partial(pl.read_excel, infer_schema_length=0) if kind == "xlsx" else pl.read_parquet
        found = read(ours).cast(pl.Schema(SCHEMA))
        agree("rows that read back as in the CSV", found.equals(frame) * len(found), len(frame))
        sizes = " against ".join(f"{path.stat().st_size / 1e6:.1f} MB" for path in (ours, theirs))
    return speedup(times[0], peer, times[1], 1, f"{len(frame):,} rows; {sizes}; runs: {runs}")


ROWS: Rows = {
    f"write-{kind}-{peer.lower()}": partial(write, kind=kind, peer=peer)
    for kind in ("parquet", "xlsx")
    for peer in ("pandas", "Polars")
}
