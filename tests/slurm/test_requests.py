"""What Slurm is asked for, what is refused, and what stays private."""

import re
import shutil

import pytest

SUBMIT = "hibana submit --master slurm"


@pytest.fixture
def before_srun(slurm, write):
    """The variables with which a command of the shell runs just before each `srun`."""

    def variables(command):
        path = write("bin/srun", f'#!/bin/sh\n{command}\nexec {shutil.which("srun")} "$@"\n')
        path.chmod(0o755)
        return {"PATH": f"{path.parent}:{slurm.environment['PATH']}"}

    return variables


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("--executor-memory 3g", "3072 MB each: the Slurm partition main has room for 0 "),
        ("--executor-cores 3", "of which the largest has 2 cores and 2048 MB"),
        ("--num-executors 7 --executor-memory 100m", "has room for 6 of that size, on 3 nodes"),
        ("--num-executors 3 --queue small", "partition small has room for 2 "),
        ("--executor-memory 10m", "cannot start in 10 MB of memory; give it at least 64 MB"),
        ("--deploy-mode cluster --driver-memory 3g", "a driver with 1 core and 3072 MB"),
        ("--deploy-mode cluster --num-executors 6", "6 executors and a driver"),
        (
            "--queue nowhere",
            'no partition "nowhere"; set --queue or hibana.queue to one of: closed',
        ),
        ("--conf hibana.slurm.options=reboot", 'not "reboot"'),
        ("--conf hibana.slurm.options=--tim3=1", "--tim3"),
        ("--conf hibana.slurm.options=--tim3=1 --deploy-mode cluster", "--tim3"),
    ],
)
def test_what_cannot_run_is_refused_with_the_figures(slurm, flags, says):
    assert says in slurm(f"{SUBMIT} {flags} hibana generate road", status=2).stderr


def test_a_program_refuses_too_without_submit(slurm):
    done = slurm("word_count a b --master slurm --conf hibana.executor.memory=3g", status=2)
    assert "3072 MB" in done.stderr


def test_a_job_waits_in_its_queue_with_its_sizes_until_it_is_killed(slurm):
    sizes = "--total-executor-cores 3 --executor-memory 300m --driver-cores 2 --driver-memory 1g"
    flags = f"{sizes} --queue closed --name night --conf hibana.slurm.options=--time=7"
    assert slurm(f"{SUBMIT} --deploy-mode cluster --no-wait {flags} true").stdout == "app-1\n"
    [listed] = slurm.applications()
    assert listed["state"] == "queued"
    assert slurm.jobs("%i %j %P %C %m %l") == [f"{listed['job']} night closed 5 512M 7:00"]
    slurm("hibana kill app-1")
    assert slurm.applications()[0]["state"] == "killed"


def test_a_job_is_found_through_a_link_and_whatever_the_users_defaults(slurm, tmp_path):
    slurm(f"{SUBMIT} --deploy-mode cluster --no-wait --queue closed true")
    (tmp_path / "link").symlink_to(slurm.state)
    others = {"XDG_STATE_HOME": str(tmp_path / "link"), "SLURM_CLUSTERS": "other"}
    assert ",queued," in slurm("hibana applications", **others).stdout
    slurm("hibana kill app-1", **others)
    assert "PENDING" not in slurm.jobs()


def test_a_job_of_another_cluster_with_the_same_home_is_left_alone(slurm):
    slurm(f"{SUBMIT} --deploy-mode cluster --no-wait --queue closed true")
    named = slurm.state / "hibana/applications/app-1/cluster"
    assert named.read_text() == "hibana"
    named.write_text("other")
    assert slurm.applications()[0]["state"] == "unknown"
    assert "the Slurm cluster other; kill it there" in slurm("hibana kill app-1", status=2).stderr
    assert slurm.jobs() == ["PENDING"]
    assert list(slurm.state.glob("hibana/staging/*"))
    named.write_text("hibana")
    slurm("hibana kill app-1")


def test_no_property_is_in_what_slurm_saves(slurm, write):
    write("job.py", "")
    write("my.conf", "spark.my.key hush-hush\n")
    slurm(
        f"{SUBMIT} --deploy-mode cluster --no-wait --queue closed --properties-file my.conf job.py"
    )
    saved = [file.read_bytes() for file in slurm.folder.glob("state/hash.*/job.*/environment")]
    slurm("hibana kill app-1")
    assert any(b"HIBANA_SUBMITTED=" in text for text in saved)
    assert not any(b"hush-hush" in text or b"spark.my" in text for text in saved)


def test_a_running_job_has_logs_and_can_be_killed(slurm):
    slurm(f"{SUBMIT} --deploy-mode cluster --no-wait sh -c", "uname -n; exec sleep 600")
    slurm.wait_until(lambda: slurm("hibana logs app-1").stdout.startswith("node"))
    assert slurm.applications()[0]["state"] == "running"
    slurm("hibana kill app-1")
    assert slurm.applications()[0]["state"] == "killed"


@pytest.mark.parametrize("folder", ["100%j $(touch x)", "a\\b%j"])
def test_text_stays_text_and_the_exit_status_comes_back(slurm, tmp_path, folder):
    slurm.state = tmp_path / folder
    text = "a b'\"$(touch x)`touch x`;%j\n#SBATCH --hold"
    script = 'printf "%s|" "$@"; exit 7'
    flags = ["--deploy-mode=cluster", "--name", text]
    done = slurm(SUBMIT, *flags, "sh", "-c", script, "sh", text, "", "--help", status=7)
    assert done.stdout == f"{text}||--help|"
    assert [(a["name"], a["exit_status"]) for a in slurm.applications()] == [(text, "7")]
    assert not (tmp_path / "x").exists()


def test_a_staging_folder_that_the_nodes_cannot_see_is_named(slurm):
    setting = f"hibana.staging.dir={slurm.folder}/local"
    done = slurm("hibana generate road --master slurm --conf", setting, status=1)
    assert "set hibana.staging.dir to a folder that all nodes share" in done.stderr


def test_an_executor_with_a_wrong_secret_is_refused(slurm, before_srun):
    spoil = f"LC_ALL=C sed -Ei 's/[0-9a-f]{{64}}/{'0' * 64}/' \"$HIBANA_TICKET\""
    done = slurm("hibana generate road --master slurm", status=1, **before_srun(spoil))
    assert "refused: the secret is not this application's" in done.stderr
    assert done.stdout == ""


def test_open_ports_have_tls_and_the_secret_is_only_in_a_private_file(slurm, before_srun, write):
    write(
        "job.py",
        """
import os, socket, ssl, subprocess, time
from hibana import SparkContext

def certificate_of(process):
    lines = subprocess.getoutput("ss --listening --tcp --numeric --processes").splitlines()
    places = [line.split()[3] for line in lines if f"pid={process}," in line]
    [place] = [place for place in places if not place.startswith("127.0.0.1:")]
    host, port = place.rsplit(":", 1)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    tls.set_alpn_protocols(["h2"])
    host = socket.gethostname() if host == "*" else host.strip("[]")
    with tls.wrap_socket(socket.create_connection((host, port))) as connection:
        return ssl.DER_cert_to_PEM_cert(connection.getpeercert(True))

sc = SparkContext()
shown = sc.range(2).map(lambda _: certificate_of(os.getppid())).collect()
[only] = {*shown, certificate_of(os.getpid())}
print(repr(only), flush=True)
while not os.path.exists("go"):
    time.sleep(0.01)
""",
    )
    keep = before_srun('cp -p "$HIBANA_TICKET" ticket-$$')
    driver = slurm.start(f"{SUBMIT} job.py", **keep)
    certificate = driver.stdout.readline().strip()[1:-1].replace("\\n", "\n")
    ticket = next(slurm.home.glob("ticket-*"))
    seen = [*slurm.processes("cmdline"), *slurm.processes("environ")]
    for folder in (slurm.state, slurm.folder / "log", slurm.folder / "state"):
        seen += [file.read_bytes() for file in folder.rglob("*") if file.is_file()]
    write("go", "")
    seen.append(slurm.finish(driver).stderr.encode())

    assert "BEGIN CERTIFICATE" in certificate
    assert certificate.encode() in ticket.read_bytes()
    assert ticket.stat().st_mode & 0o077 == 0
    secret = re.search(b"[0-9a-f]{64}", ticket.read_bytes())[0]
    assert not any(secret in text for text in seen)
