"""Programs give the same answers on Slurm as on threads."""

from clusters.answers import *  # noqa: F403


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
    refused = slurm(f"salloc -n3 --mem-per-cpu=300 hibana submit {slurm.flags} true", status=2)
    assert "2 executors with 1 core and 2048 MB each: the Slurm job" in refused.stderr


def test_a_driver_in_a_step_that_holds_its_whole_job_still_gets_executors(slurm):
    question = "hibana generate backbone --size 50"
    done = slurm(f"srun --cpus-per-task=2 --mem=600 {question} --master slurm")
    assert done.stdout == slurm(question).stdout


WHERE = """
import os, socket
from hibana import SparkContext

def place(_):
    return socket.gethostname(), os.environ["SLURMD_NODENAME"], os.environ["SLURM_STEP_ID"]

places = set(SparkContext("slurm").range(6, numSlices=6).map(place).collect())
assert all(host == node for host, node, _ in places), places
assert os.environ.get("SLURM_STEP_ID") not in [step for *_, step in places]
print(len({host for host, *_ in places}))
"""


def test_a_driver_in_a_step_that_holds_several_nodes_gets_executors_on_each(slurm, write):
    write("job.py", WHERE)
    only_first = 'test "$SLURM_PROCID" != 0 || exec hibana-python job.py; sleep 600'
    line = "srun --nodes=2 --ntasks=2 --cpus-per-task=2 --mem=600 --wait=1 sh -c"
    driver = slurm.start(line, only_first)
    assert driver.communicate(timeout=180)[0] == "2\n"


def test_python_workers_have_their_nodes_variables(slurm, submit, write):
    write("job.py", WHERE)
    assert submit("job.py") == "2\n"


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
