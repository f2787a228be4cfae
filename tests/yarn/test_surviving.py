"""Losing parts of the cluster. The last test takes a node away for good."""

import re

EXECUTOR = b"--hibana-executor"
MASTER = b"hibana.yarn.ApplicationMaster"

# No task ends until all three have begun.
GROW = """
import os, time
from pathlib import Path
from hibana import SparkContext

def meet(folder):
    (folder / str(os.getppid())).touch()
    while len(list(folder.iterdir())) < 3:
        time.sleep(0.05)
    return os.environ["CONTAINER_ID"]

sc = SparkContext()
for step in range(2):
    folder = Path(f"met-{step}").absolute()
    folder.mkdir()
    print(len(set(sc.parallelize([folder] * 3, 3).map(meet).collect())), flush=True)
    while not Path(f"go-{step}").exists():
        time.sleep(0.05)
"""


def executors(cluster):
    """Those in containers, since a driver's sweeper has the same flag."""
    names = cluster.processes("comm")
    return {id for id in cluster.find(EXECUTOR) if names.get(id) == b"hibana-executor\n"}


def await_replacements(cluster, lost):
    cluster.wait_until(lambda: len(now := executors(cluster)) == 2 and not now & lost)


def test_a_killed_driver_of_cluster_mode_ends_its_application(cluster, build):
    (cluster.home / "die.py").write_text("import os; print('so far'); os.kill(os.getpid(), 9)")
    jar = f"hibana.yarn.jar={build}/core/yarn/hibana-yarn.jar"
    done = cluster(
        "hibana submit --master yarn --deploy-mode cluster -c", jar, "die.py", status=137
    )
    assert done.stdout == "so far\n"
    assert cluster.reports()[-1]["finalStatus"] == "FAILED"


def test_a_master_that_cannot_start_says_why(cluster):
    line = "hibana submit --master yarn --conf hibana.yarn.java.home=/no/java --deploy-mode"
    for mode in ("client", "cluster"):
        assert (
            "/no/java/bin/java: No such"
            in cluster(line, mode, "word_count", "a", "b", status=1).stderr
        )


def test_a_master_that_cannot_call_its_driver_says_why(cluster):
    line = "word_count a b --master yarn --conf hibana.driver.host=nowhere.invalid"
    assert "cannot call the driver on nowhere.invalid" in cluster(line, status=1).stderr


def test_an_executor_that_cannot_start_says_why(cluster, steps):
    done = cluster(
        "hibana submit --master yarn --num-executors 1 -c spark.pyspark.python=/no/python steps.py",
        status=1,
    )
    assert re.search(r"did not start: .* no Python .* /no/python.*\(container_", done.stderr)


def test_containers_come_and_go_with_the_work(cluster):
    (cluster.home / "grow.py").write_text(GROW)
    settings = ["enabled=true", "min=0", "max=3", "idle=1s"]
    flags = " ".join(f"-c hibana.dynamic.{setting}" for setting in settings)
    driver = cluster.start(f"hibana submit --master yarn --executor-memory 512m {flags} grow.py")
    for step in range(2):
        assert driver.stdout.readline() == "3\n", driver.stderr.read()
        cluster.wait_until(lambda: cluster.reports()[-1]["runningContainers"] == 1)
        cluster.wait_until(lambda: not executors(cluster))
        (cluster.home / f"go-{step}").touch()
    cluster.finish(driver)


def test_a_job_fails_once_yarn_has_killed_its_application(cluster, steps):
    driver = steps()
    cluster.hadoop.yarn("application", "-kill", cluster.reports()[-1]["id"])
    cluster.wait_until(lambda: not executors(cluster))
    driver.go_on()
    assert "has ended as KILLED" in cluster.finish(driver.process, status=1).stderr


def test_a_driver_outlasts_a_container_its_master_a_resource_manager_and_a_node(cluster, steps):
    driver = steps()

    lost = executors(cluster).pop()
    cluster.kill(lost)
    await_replacements(cluster, {lost})
    driver.run_again()

    lost = executors(cluster)
    cluster.kill(*cluster.find(MASTER))
    await_replacements(cluster, lost)
    driver.run_again()

    cluster.fail_over()
    driver.run_again()

    lost = executors(cluster).pop()
    folder = re.search(rb"\0LOCAL_DIRS=[^\0]*nm-(\d)_", cluster.processes("environ")[lost])
    cluster.hadoop.tell("stop-node-manager", int(folder[1]))
    await_replacements(cluster, {lost})
    driver.run_again()

    driver.end()
    assert cluster.reports()[-1]["finalStatus"] == "SUCCEEDED"

    line = "hibana submit --master yarn --deploy-mode cluster --no-wait --queue never"
    id = cluster(f"{line} word_count a b").stdout.strip()
    assert cluster.reports("?states=ACCEPTED")[0]["id"] == cluster.applications()[-1]["job"]
    cluster(f"hibana kill {id}")
