"""Programs give the same answers on Slurm as on threads."""

import subprocess

import pytest

# Each executor takes a node's memory, so all that they exchange crosses the network.
SPREAD = "--master slurm --num-executors 2 --executor-memory 2g"


@pytest.fixture(params=["client", "cluster"])
def submit(request, slurm):
    line = f"hibana submit {SPREAD} --deploy-mode {request.param}"
    return lambda words: slurm(f"{line} {words}").stdout


def lines_in(folder):
    return sorted(line for part in folder.glob("part-*") for line in part.read_text().splitlines())


def test_word_count(slurm, submit, tmp_path):
    slurm("hibana generate text --size 300000 --output text.txt")
    slurm("word_count text.txt here")
    submit("word_count text.txt there")
    assert len(lines_in(tmp_path / "here")) > 100
    assert lines_in(tmp_path / "there") == lines_in(tmp_path / "here")


def test_shortest_paths(slurm, submit):
    slurm("hibana generate road --size 10000 --output roads.csv")
    question = "hibana distances roads.csv --from 0"
    assert submit(question) == slurm(question).stdout


def test_als(slurm, submit):
    slurm("hibana generate ratings --size 20000 --output ratings.csv")
    train = "hibana train ratings.csv --rank 8 --iterations 3 --lambda 0.1 --alpha 2 --model"
    slurm(train, "here")
    submit(f"{train} there")
    assert slurm("hibana recommend there").stdout == slurm("hibana recommend here").stdout


def test_python_with_its_files_a_checkpoint_and_a_model(slurm, submit, write):
    (slurm.local / "shout.py").write_text("def shout(word): return word.upper()")
    (slurm.local / "skip.txt").write_text("b")
    write(
        "job.py",
        """
import socket
from pathlib import Path
from hibana import SparkContext, SparkFiles, ml
from shout import shout

sc = SparkContext()
words = sc.parallelize(list("abacab"), 4)
kept = words.filter(lambda word: word != Path(SparkFiles.get("skip.txt")).read_text()).map(shout)
kept.localCheckpoint()
print(sorted(kept.map(lambda word: (word, 1)).reduceByKey(int.__add__).collect()))
print(words.map(lambda _: socket.gethostname()).distinct().count())
print(ml.fit("ratings.csv", rank=2, lambda_=0.1, alpha=1, iterations=1).summary.users)
""",
    )
    write("ratings.csv", "user,item,rating\nu,a,1\nu,b,5\nv,a,3\nw,b,4\n")
    local = slurm.folder / "local"
    shown = submit(f"--py-files {local}/shout.py --files {local}/skip.txt job.py")
    assert shown == "[('A', 3), ('C', 1)]\n2\n3\n"


def test_a_program_and_a_library_that_the_nodes_lack_are_shipped(slurm, submit, build, tmp_path):
    library, program = slurm.local / "libonly_here.so", slurm.local / "count"
    subprocess.run(["gcc", "-shared", "-xc", "/dev/null", "-o", library], check=True)
    slurm("cp", build / "bin" / "word_count", slurm.folder / "local" / "count")
    for change in (["--add-needed", library.name], ["--add-rpath", "$ORIGIN"]):
        subprocess.run(["patchelf", *change, program], check=True)
    (tmp_path / "text.txt").write_text("word " * 12)
    submit(f"{slurm.folder}/local/count text.txt counts")
    assert lines_in(tmp_path / "counts") == ["word\t12"]


def test_the_command_needs_only_the_master_flag(slurm):
    question = "hibana generate backbone --size 50"
    assert slurm(question, "--master=slurm").stdout == slurm(question).stdout
    slurm.wait_until(lambda: not slurm.jobs())
    assert slurm("squeue --noheader --states all --sort i -o %T").stdout.endswith("COMPLETED\n")


def test_inside_a_job_the_executors_fill_it_and_ask_for_no_other(slurm, write):
    write(
        "job.py",
        """
import subprocess
from hibana import SparkContext

sc = SparkContext("slurm")
print(sc.defaultParallelism, subprocess.getoutput("squeue --noheader | wc -l"))
""",
    )
    assert slurm("salloc -n3 --mem-per-cpu=300 hibana-python job.py").stdout == "3 1\n"
    refused = slurm("salloc -n3 --mem-per-cpu=300 hibana submit", *SPREAD.split(), "true", status=2)
    assert "2 executors with 1 core and 2048 MB each: the Slurm job" in refused.stderr


def test_a_driver_in_a_step_that_holds_its_whole_job_still_gets_executors(slurm):
    question = "hibana generate backbone --size 50"
    done = slurm(f"srun --cpus-per-task=2 --mem=600 {question} --master slurm")
    assert done.stdout == slurm(question).stdout


def test_a_driver_on_a_node_is_not_sought_at_the_host_of_the_settings(slurm):
    question = "hibana generate backbone --size 50"
    flags = "--master slurm --deploy-mode cluster --conf hibana.driver.host=head"
    done = slurm(f"hibana submit {flags} {question}")
    assert "ignored in cluster mode" in done.stderr
    assert done.stdout == slurm(question).stdout


def test_a_driver_of_another_size_leaves_its_executors_room(slurm):
    sizes = "--num-executors 4 --driver-cores 2 --driver-memory 200m"
    question = "hibana generate backbone --size 50"
    done = slurm(f"hibana submit --master slurm --deploy-mode cluster {sizes} {question}")
    assert done.stdout == slurm(question).stdout
