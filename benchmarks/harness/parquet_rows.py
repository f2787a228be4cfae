"""The rows on reading Parquet, beside the peers and beside the same table as text."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq

from .als_reference import load_ratings, read_with_pandas, read_with_polars
from .bench import Bench, Rows, hibana_worker
from .measure import Result, agree, interleave, seconds_of, show, speedup


def as_parquet(bench: Bench, text: Path, table: pl.LazyFrame) -> Path:
    """With pyarrow's defaults, as pandas saves it."""
    path = bench.derived(text, "parquet")
    if not path.exists():
        pq.write_table(table.collect().to_arrow(), path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)
    return path


def against_the_faster(ours: float, text: float, pandas: float, polars: float) -> Result:
    (theirs, peer), (slower, other) = sorted([(pandas, "pandas"), (polars, "Polars")])
    return speedup(ours, peer, theirs, 1, f"{other} {show(slower)}; Hibana from text {show(text)}")


def ratings(bench: Bench) -> Result:
    expected = load_ratings(bench)
    text = bench.input("ratings")
    path = as_parquet(bench, text, pl.scan_csv(text))

    def hibana_load(path: Path) -> float:
        with hibana_worker("training") as worker:
            reply = worker.ask("ratings", path)
        agree("ratings", reply["ratings"], expected.nnz)
        agree("sum of ratings", reply["total"], expected.data.sum(dtype=np.float64), 1e-6)
        return float(reply["seconds"])

    peers = [partial(read, path) for read in (read_with_pandas, read_with_polars)]
    for peer in peers:
        agree("cells in which a peer differs", (peer()[0] != expected).nnz, 0)
    ours = [partial(hibana_load, file) for file in (path, text)]
    return against_the_faster(
        *interleave(bench.runs, *ours, *(partial(seconds_of, p) for p in peers))
    )


def links(bench: Bench) -> Result:
    """Reading alone, since the peers build no graph."""
    text = bench.input("social")
    names = ["from", "to", "cost"]
    path = as_parquet(
        bench, text, pl.scan_csv(text, separator=" ", has_header=False, new_columns=names)
    )
    source = pl.scan_parquet(path).head(1).collect().item(0, 0)
    searches = set()

    def hibana_read(path: Path) -> float:
        with hibana_worker("graph") as worker:
            seconds = float(worker.ask("graph", path)["read"])
            found = worker.ask("paths", source)
        searches.add((found["reached"], found["total_cost"]))
        agree("distinct results of a search", len(searches), 1)
        return seconds

    ours = [partial(hibana_read, file) for file in (path, text)]
    peers = [
        partial(seconds_of, partial(read, path)) for read in (pd.read_parquet, pl.read_parquet)
    ]
    return against_the_faster(*interleave(bench.runs, *ours, *peers))


ROWS: Rows = {"parquet-ratings": ratings, "parquet-links": links}
