"""What holds on any cluster whose nodes share no files, tried on the one that starts quickest."""

import re
import shutil
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

MODES = pytest.mark.parametrize("mode", ["client", "cluster"])
TOTAL = "import hibana; print(hibana.SparkContext().range(10).map(abs).sum())"


@pytest.fixture
def other_build(cluster):
    """The command under another build id, with its modules, where only the head has them."""
    program = (cluster.build / "bin" / "hibana").read_bytes()
    notes = subprocess.check_output(["readelf", "-n", cluster.build / "bin" / "hibana"], text=True)
    build_id = bytes.fromhex(re.search(r"Build ID: (\w+)", notes)[1])
    top = cluster.outside(cluster.private) / "other"
    (top / "bin").mkdir(parents=True)
    (top / "bin" / "hibana").write_bytes(program.replace(build_id, build_id[::-1]))
    (top / "bin" / "hibana").chmod(0o755)
    (top / "lib").symlink_to(cluster.build / "lib")
    yield cluster.private / "other" / "bin" / "hibana"
    shutil.rmtree(top)


@MODES
def test_parquet_comes_to_nodes_that_lack_it(cluster, other_build, mode):
    links = pa.table({"from": ["a", "b"], "to": ["b", "c"], "cost": [1, 2]})
    pq.write_table(links, cluster.home / "links.parquet")
    question = "distances links.parquet --from a --directed"
    done = cluster(f"hibana submit {cluster.flags} --deploy-mode {mode} {other_build} {question}")
    assert done.stdout == cluster(f"hibana {question}").stdout


def test_a_worker_keeps_one_copy_of_a_program_for_all_its_runs(cluster, other_build):
    def cached():
        found = [cluster.files_on(host, "*/programs/*/bin/hibana") for host in cluster.workers]
        return {(path, path.stat().st_ino) for paths in found for path in paths}

    line = f"{other_build} generate backbone --size 3 {cluster.flags}"
    everywhere = ["--conf", "hibana.executor.instances=6"]
    cluster(line, *everywhere)
    first = cached()
    cluster(line, *everywhere)
    assert len(first) == len(cluster.workers)
    assert cached() == first


@MODES
def test_a_node_with_no_python_says_so(cluster, write, mode):
    write("job.py", TOTAL)
    line = f"hibana submit {cluster.flags} --deploy-mode {mode} job.py"
    done = cluster(line, PYSPARK_PYTHON="/no/python", status=1 if mode == "client" else 2)
    assert "has no Python with the hibana package at /no/python; install" in done.stderr


@MODES
def test_nodes_may_have_their_python_elsewhere(cluster, write, mode):
    """The driver's Python, and the path by which it finds the package, are the head's alone."""
    private = cluster.outside(cluster.private)
    site = cluster.private / f"site-{mode}"
    (private / site.name).symlink_to(cluster.build / "python" / "site")
    (private / f"python-{mode}").symlink_to(sys.prefix)
    python = cluster.private / f"python-{mode}" / "bin" / "python"
    write("job.py", TOTAL)
    line = (
        f"hibana submit {cluster.flags} --deploy-mode {mode} -c spark.pyspark.python=hibana-python"
    )
    done = cluster(line, "job.py", HIBANA_PYTHON=str(python), PYTHONPATH=str(site))
    assert done.stdout == "45\n"


def test_tasks_have_their_nodes_variables_and_not_the_drivers(cluster, write):
    write(
        "job.py",
        """
import os, hibana
names = ["DRIVERS_OWN", "GIVEN"]
seen = hibana.SparkContext().range(1).map(lambda _: [*map(os.getenv, names), os.getenv("TMPDIR")])
[(*values, temporary)] = seen.collect()
print(values, temporary == os.getenv("TMPDIR"))
""",
    )
    line = f"hibana submit {cluster.flags} -c spark.executorEnv.GIVEN=yes job.py"
    assert cluster(line, DRIVERS_OWN="hush").stdout == "[None, 'yes'] False\n"


def test_a_driver_whose_node_lacks_the_working_folder_runs_among_its_files(cluster):
    folder = cluster.outside(cluster.private) / "work"
    folder.mkdir()
    (folder / "a b.txt").write_text("text")
    script = f'cd {cluster.private}/work && exec hibana submit {cluster.flags} "$@"'
    words = [
        "--deploy-mode=cluster",
        "--files",
        "a b.txt",
        "sh",
        "-c",
        'cat "$0"; exit 7',
        "a b.txt",
    ]
    done = cluster("sh -c", script, "sh", *words, status=7)
    assert done.stdout == "text"
    assert f"has no folder {cluster.private}/work, so what the driver writes" in done.stderr


@pytest.mark.parametrize(
    ("words", "status"), [("{private}/text.txt counts", 2), ("text.txt {private}/counts", 1)]
)
def test_a_path_that_only_the_driver_has_is_an_error_that_says_so(cluster, words, status):
    for folder in (cluster.home, cluster.outside(cluster.private)):
        (folder / "text.txt").write_text("word")
    done = cluster(
        f"word_count {words.format(private=cluster.private)} {cluster.flags}", status=status
    )
    assert re.search(r"\(on node\d; give a URL, or a path that the driver and all", done.stderr)
    assert not (cluster.outside(cluster.private) / "counts").exists()


def test_the_driver_serves_nothing_outside_its_folder(cluster, write):
    (cluster.outside(cluster.private) / "mine.txt").write_text("hush")
    write(
        "job.py",
        """
import hibana
from hibana._worker import task

sc = hibana.SparkContext()
url = sc._application.shared_folder + "/../mine.txt"
sc.range(1).map(lambda _: task.current.channel.local_copy(url.encode())).collect()
""",
    )
    done = cluster(f"hibana submit {cluster.flags} job.py", status=1)
    assert "/../mine.txt is not in the driver's folder" in done.stderr
