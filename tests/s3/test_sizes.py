"""Many files, large files, and the requests that they take."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

pytestmark = pytest.mark.parametrize("master", ["threads"], indirect=True)


def ranges_of(proxy):
    spans = (
        r.headers["Range"].removeprefix("bytes=") for r in proxy.requests if r.headers["Range"]
    )
    return [int(last) + 1 - int(first) for first, last in (span.split("-") for span in spans)]


def test_a_listing_goes_on_past_its_first_page(remote, store):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: store.write(f"parts/_{number}", b""), range(1010)))
    store.write("parts/0.csv", b"from,to,cost\na,b,1\n")
    store.write("parts/z.csv", b"from,to,cost\nb,c,2\n")
    assert remote("distances @parts --directed --from a").column("cost") == ["0", "1", "3"]


@pytest.mark.parametrize("name", ["r.csv", "r.parquet"])
def test_a_large_file_goes_up_in_parts_and_comes_down_in_few_ranges(
    hibana, remote, proxy, store, tmp_path, name
):
    making = "generate ratings --size 1000000 --output"
    hibana(f"{making} {name}")
    remote(f"{making} @{name}")
    content = store.read(name)
    assert content == (tmp_path / name).read_bytes()
    assert any("partNumber=2" in r.path for r in proxy.requests) == (len(content) > 10 << 20)

    training = "--implicit --rank 2 --iterations 1 --lambda 1"
    remote(f"train @{name} --model far {training}")
    hibana(f"train {name} --model near {training}")
    assert (tmp_path / "far/model.json").read_text() == (tmp_path / "near/model.json").read_text()
    assert len(ranges_of(proxy)) < 40
    assert sum(ranges_of(proxy)) < 2.5 * len(content)


def test_pandas_reads_what_was_written(client, remote, store, write):
    write("g.csv", "from,to,cost\na,b,1.5\n")
    remote("distances g.csv --directed --from a --output @out/costs.parquet")
    assert list(pd.read_parquet(f"{store.folder}/out", filesystem=client)["cost"]) == [0, 1.5]
