"""`submit`, `applications`, `logs` and `kill` on this machine. tests/slurm has them on Slurm."""

import csv
import json
import os
import re
import shlex
import signal
import subprocess
import time
import zipfile
from pathlib import Path

import pytest

SHOW_CONF = "import json, hibana; print(json.dumps(dict(hibana.SparkConf().getAll())))"
SLEEP = ["sh", "-c", "echo $$ >starting; mv starting pid; exec sleep 600"]


@pytest.fixture
def environment(build, tmp_path):
    variables = {k: v for k, v in os.environ.items() if not k.startswith("SPARK_")}
    path = f"{build / 'bin'}:{os.environ['PATH']}"
    return variables | {"PATH": path, "XDG_STATE_HOME": str(tmp_path / "state")}


@pytest.fixture
def run(build, environment, tmp_path):
    def run_command(line, *words, status=0, **variables):
        command = [build / "bin" / "hibana", *shlex.split(line), *words]
        where = {"cwd": tmp_path, "env": environment | variables}
        done = subprocess.run(command, **where, capture_output=True, text=True, timeout=60)
        assert done.returncode == status, done.stderr
        return done

    yield run_command
    assert not list(tmp_path.glob("state/hibana/staging/*"))


def listed(run, *columns):
    rows = csv.DictReader(run("applications").stdout.splitlines())
    return [tuple(row[column] for column in columns) for row in rows]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(pid_file):
    try:
        return ") Z" in Path(f"/proc/{pid_file.read_text().strip()}/stat").read_text()
    except OSError:
        return True


@pytest.mark.parametrize("mode", ["client", "cluster"])
def test_a_program_gets_its_master_and_gives_its_answer(run, master, mode, write, tmp_path):
    write("text.txt", "word " * 12)
    flags = ["--master", master, "--deploy-mode", mode, "--conf", "spark.default.parallelism=3"]
    run("submit", *flags, "word_count", "text.txt", "counts")
    parts = sorted(tmp_path.glob("counts/part-*"))
    assert (len(parts), "".join(part.read_text() for part in parts)) == (3, "word\t12\n")
    row = ("app-1", "word_count", master, mode, "finished")
    assert listed(run, "id", "name", "master", "deploy_mode", "state") == [row]


@pytest.mark.parametrize("mode", ["client", "cluster"])
def test_arguments_streams_and_the_exit_status_pass_unchanged(run, mode):
    words = ["--master", "[a,b]", "", "submit", "++", "--", "$(touch x) 'a'", "--help"]
    script = 'printf "%s|" "$@"; echo complaint >&2; exit 7'
    done = run(f"submit --deploy-mode {mode} sh -c", script, "sh", *words, status=7)
    assert done.stdout == "".join(f"{word}|" for word in words)
    assert done.stderr.endswith("complaint\n")
    assert listed(run, "state", "exit_status") == [("failed", "7")]


def test_python_gets_its_sizes_files_and_modules(run, write, tmp_path):
    write("lib/twice.py", "def twice(n): return 2 * n")
    with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
        archive.writestr("zipped.py", "ONE = 1")
    write("data/offset.txt", "10")
    write(
        "job.py",
        """
import twice, zipped
from hibana import SparkContext, SparkFiles

sc = SparkContext()
offset = lambda: int(open(SparkFiles.get("offset.txt")).read())
total = sc.range(3).map(lambda n: twice.twice(n) + zipped.ONE + offset()).sum()
print(sc.appName, sc.defaultParallelism, total)
""",
    )
    sizes = "--master local-cluster --total-executor-cores 3 --executor-cores 3"
    done = run(f"submit {sizes} --py-files lib/twice.py,more.zip --files data/offset.txt job.py")
    assert done.stdout == "job.py 3 39\n"
    assert re.fullmatch("the page is at .*\n", done.stderr)


def test_a_program_may_add_a_file_that_it_was_submitted_with(run, write):
    write("twice.py", "def twice(n): return 2 * n")
    write("other/twice.py", "def twice(n): return 3 * n")
    write(
        "job.py",
        "import sys, twice, hibana\n"
        "sc = hibana.SparkContext('local[1]')\n"
        "sc.addPyFile(sys.argv[1])\n"
        "print(sc.range(3).map(twice.twice).sum())",
    )
    assert run("submit --py-files twice.py job.py twice.py").stdout == "6\n"
    refused = run("submit --py-files twice.py job.py other/twice.py", status=1)
    assert "another file named twice.py was already added" in refused.stderr


def test_two_dashes_may_come_before_the_program(run):
    assert run("submit --name x -- echo -- --name y").stdout == "-- --name y\n"


def test_settings_stay_out_of_the_environment(run, write):
    write("job.py", "import os, hibana; print(hibana.SparkConf().get('spark.key'), os.environ)")
    assert run("submit --conf spark.key=hush job.py").stdout.count("hush") == 1


def test_the_copy_of_a_read_only_folder_can_be_filled_and_removed(run, write):
    write("data/inner/a.txt", "text").parent.chmod(0o555)
    write(
        "job.py",
        "import os, hibana\n"
        "sc = hibana.SparkContext('local[1]')\n"
        "for top in (hibana.SparkFiles.get('data'), sc.getConf().get('spark.files')):\n"
        "    print(os.stat(top + '/inner').st_mode & 0o700, open(top + '/inner/a.txt').read())",
    )
    assert run("submit --files data job.py").stdout == f"{0o700} text\n" * 2


def test_a_submit_that_is_killed_while_it_stages_leaves_nothing(run, environment, write, tmp_path):
    # Staging runs `ldd`, which here never ends.
    write("bin/ldd", "#!/bin/sh\necho $$ >starting; mv starting pid; exec sleep 600").chmod(0o755)
    write("bin/sinfo", "#!/bin/sh\necho node 8 8192 'main*'").chmod(0o755)
    environment["PATH"] = f"{tmp_path}/bin:{environment['PATH']}"
    command = ["hibana", "submit", "--master=slurm", "--deploy-mode=cluster", "true"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as submit:
        eventually((tmp_path / "pid").exists)
        staged = list(tmp_path.glob("state/hibana/staging/*"))
        submit.kill()
    os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
    assert staged
    eventually(lambda: not staged[0].exists())
    assert not list(tmp_path.glob("state/hibana/applications/*"))


def test_the_interpreter_is_never_taken_from_the_working_folder(run, write):
    write("hibana-python", "#!/bin/sh\necho stranger").chmod(0o755)
    write("job.py", "print('job')")
    assert run("submit job.py", HIBANA_PYTHON="hibana-python").stdout == "job\n"


def test_code_wins_over_flags_and_flags_over_the_defaults_file(run, write, tmp_path):
    defaults = "spark.master yarn\nspark.executor.memory lots\nspark.mine file\nspark.ours file\n"
    write("spark/conf/spark-defaults.conf", defaults)
    write(
        "job.py",
        "from hibana import SparkContext\n"
        "sc = SparkContext('local[1]')\n"
        "print(sc.master, *map(sc.getConf().get, ['spark.mine', 'spark.ours']))",
    )
    flags = "--conf hibana.master=local[2] --executor-memory 512 --conf spark.ours=flag"
    done = run(f"submit {flags} job.py", SPARK_HOME=str(tmp_path / "spark"))
    assert done.stdout == "local[1] file flag\n"


def test_a_properties_file_is_read_as_java_reads_it(run, write):
    lines = [
        "\ufeff# a comment \\",
        "! another",
        "spark.a\t 1 2  ",
        "  spark.b = x=y # no comment",
        "spark.c:one,\\",
        "    two",
        "spark.d C:\\\\tmp\\t\\u00e9\\ud83d\\ude00é",
        "spark.e",
        "spark.a again",
    ]
    write("my.conf", "\r\n".join(lines))
    write("job.py", SHOW_CONF)
    assert json.loads(run("submit --properties-file my.conf job.py").stdout) == {
        "spark.app.name": "job.py",
        "spark.ui.enabled": "true",
        "spark.a": "again",
        "spark.b": "x=y # no comment",
        "spark.c": "one,two",
        "spark.d": "C:\\tmp\té😀é",
        "spark.e": "",
    }


def test_settings_with_no_effect_are_named_without_their_values(run, write):
    write("spark-defaults.conf", "spark.ssl.keyPassword hush\nspark.ui.retainedJobs 1\n")
    done = run("submit --num-executors 4 true", SPARK_CONF_DIR=".")
    assert "ignored: spark.ssl.keyPassword, spark.ui.retainedJobs\n" in done.stderr
    assert "local[*] sizes its own executors" in done.stderr
    assert "hush" not in done.stderr


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("", "PROGRAM is required"),
        ("--class Main true", "no flag --class"),
        ("missing", "missing: no such program"),
        ("missing.py", "missing.py: no such file"),
        ("bad.conf", "bad.conf is not executable"),
        ("--master mesos://host true", "mesos://host"),
        ("--deploy-mode both true", 'client or cluster, not "both"'),
        ("--executor-memory 999t true", "1 executor with 1047527424 MB: this machine has "),
        ("--driver-memory 999t true", "a driver with 1047527424 MB: this machine has "),
        ("--master local-cluster[9,1,99999999] true", "9 executors with 99999999 MB each"),
        ("--executor-memory 4 true", "cannot start in 4 MB of memory; give it at least 64 MB"),
        ("--driver-memory lots true", "spark.driver.memory takes a size"),
        ("--total-executor-cores 1 --executor-cores 2 true", "one executor has 2"),
        ("--conf partitions=2 true", "hibana.partitions"),
        ("--conf word true", "KEY=VALUE"),
        ("--files bad.conf,missing.txt true", "missing.txt: no such file"),
        ("--files bad.conf,./bad.conf true", "already given"),
        ("--files . true", "holds the staging folder"),
        ("--properties-file missing.conf true", "missing.conf"),
        ("--properties-file . true", "give one file of properties"),
        ("--properties-file path.conf true", "path.conf:1: \\u must be followed"),
        ("--properties-file bad.conf true", "bad.conf:2: hibana.executor.cores takes"),
    ],
)
def test_what_cannot_run_is_refused_and_not_listed(run, write, line, says):
    write("bad.conf", "# sizes\nspark.executor.cores many\n")
    write("path.conf", "spark.local.dir C:\\users\n")
    assert says in run(f"submit {line}", status=2).stderr
    assert listed(run, "id") == []


def test_slurm_without_its_commands_is_refused(run):
    done = run("submit --master slurm /bin/true", status=2, PATH="/nowhere")
    assert "Slurm's commands must be on the PATH" in done.stderr


def test_an_application_that_is_not_waited_for_has_logs(run, write):
    script = "echo first; until [ -e go ]; do sleep 0.01; done; echo last >&2"
    assert run("submit --no-wait sh -c", script).stdout == "app-1\n"
    eventually(lambda: run("logs app-1").stdout == "first\n")
    assert listed(run, "state", "exit_status") == [("running", "")]
    write("go", "")
    done = run("logs --follow app-1")
    assert (done.stdout, done.stderr) == ("first\n", "last\n")
    assert "its state is finished" in run("kill app-1").stderr
    assert 'no application "app-2"' in run("logs app-2", status=2).stderr


@pytest.mark.parametrize("mode", ["client", "cluster"])
def test_kill_ends_the_driver_and_whoever_waits_hears(run, mode, environment, write, tmp_path):
    write("a.txt", "")
    command = ["hibana", "submit", "--deploy-mode", mode, "--files", "a.txt", *SLEEP]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as submit:
        eventually(lambda: (tmp_path / "pid").exists() and listed(run, "id"))
        run("kill app-1")
        assert has_ended(tmp_path / "pid")
    assert submit.returncode == 128 + signal.SIGTERM
    assert listed(run, "state") == [("killed",)]


def test_a_client_driver_does_not_outlive_its_submit(run, environment, tmp_path):
    with subprocess.Popen(["hibana", "submit", *SLEEP], cwd=tmp_path, env=environment) as submit:
        eventually((tmp_path / "pid").exists)
        submit.kill()
    eventually(lambda: has_ended(tmp_path / "pid"))
    assert listed(run, "state") == [("lost",)]
    assert "has no logs" in run("logs app-1", status=2).stderr
