"""What Kubernetes is asked for, and what is refused before it is."""

import base64
import json
import re
import shutil

import pytest

JOB = "word_count text.txt counts"

TEMPLATE = """
apiVersion: v1
kind: Pod
metadata: {labels: {team: maps}}
spec:
  tolerations: [{key: spot, operator: Exists}]
  containers:
    - name: any
      env: [{name: REGION, value: north}]
"""


def test_an_executors_pod_has_what_the_settings_say_and_no_secret(cluster):
    (cluster.home / "pod.yaml").write_text(TEMPLATE)
    name = "Tōkyō $(TMPDIR) " + "Long_" * 20
    settings = {
        "executor.podTemplateFile": "pod.yaml",
        "executor.request.cores": "500m",
        "executor.limit.cores": "2",
        "container.image.pullPolicy": "Never",
        "container.image.pullSecrets": "one,two",
        "node.selector.kubernetes.io/hostname": "node2",
    }
    flags = " ".join(f"-c spark.kubernetes.{key}={value}" for key, value in settings.items())
    driver = cluster.hold(f"--deploy-mode cluster --num-executors 3 --name '{name}' {flags}")

    pods = cluster.pods("executor")
    assert len(pods) == 3
    for pod_name, pod in pods.items():
        assert re.fullmatch(r"t-ky-tmpdir-long-long-long-lon-\w{10}-exec-\d", pod_name)
        assert pod["metadata"]["annotations"]["hibana/name"] == name
        assert pod["metadata"]["labels"]["team"] == "maps"
        spec = pod["spec"]
        assert (spec["nodeName"], spec["restartPolicy"]) == ("node2", "Never")
        assert spec["automountServiceAccountToken"] is False
        assert spec["imagePullSecrets"] == [{"name": "one"}, {"name": "two"}]
        assert {"key": "spot", "operator": "Exists"} in spec["tolerations"]
        (container,) = spec["containers"]
        assert container["imagePullPolicy"] == "Never"
        assert {"name": "REGION", "value": "north"} in container["env"]
        assert container["resources"] == {
            "requests": {"cpu": "500m", "memory": "512Mi"},
            "limits": {"cpu": "2", "memory": "512Mi"},
        }

    (ticket,) = [
        s["data"]["ticket"] for s in cluster.objects("secrets").values() if "ticket" in s["data"]
    ]
    secrets = re.findall(rb"[0-9a-f]{64}", base64.b64decode(ticket))
    shown = json.dumps([cluster.objects("pods"), cluster.objects("jobs")]).encode()
    assert secrets
    for text in (shown, *cluster.processes(), *cluster.processes("environ")):
        assert not any(secret in text for secret in secrets)
    cluster.release(driver)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--executor-memory 10m", "an executor cannot start in 10 MB"),
        ("-c spark.kubernetes.namespace=default", "may not create "),
        ("-c spark.kubernetes.namespace=../x", '"../x" is no namespace'),
        ("-c spark.kubernetes.container.image.pullPolicy=Often", 'Unsupported value: "Often"'),
        ("-c hibana.kubernetes.account=nobody", "or set hibana.kubernetes.account"),
        ("-c hibana.kubernetes.start.timeout=soon", 'such as 30s or 10m, not "soon"'),
        ("-c hibana.kubernetes.executor.template=text.txt", "cannot read text.txt"),
        ("""-c 'hibana.kubernetes.executor.template={"spec": 1}'""", "template is no pod"),
    ],
)
def test_what_cannot_run_is_refused(cluster, mode, flags, message):
    assert message in cluster.submit(f"{mode} {flags} {JOB}", status=2).stderr
    assert cluster.applications() == []


def test_an_image_must_be_named(cluster):
    assert "set hibana.kubernetes.image" in cluster(f"{JOB} --master k8s://", status=2).stderr


def test_more_than_any_node_has_is_refused_to_one_who_may_see_nodes(cluster):
    admin = {"KUBECONFIG": str(cluster.control / "admin.kubeconfig"), "status": 2}
    largest = "the largest has 4 cores and 4096 MB"
    said = cluster.submit(f"--executor-memory 5g {JOB}", **admin).stderr
    assert f"one executor with 1 core and 5120 MB: {largest}" in said
    said = cluster.submit(f"--deploy-mode cluster --driver-cores 5 {JOB}", **admin).stderr
    assert f"one driver with 5 cores and 512 MB: {largest}" in said


def test_more_than_a_quota_allows_is_refused(cluster):
    with cluster.quota(memory="1100M"):
        said = cluster.submit(f"--deploy-mode cluster {JOB}", status=2).stderr
    assert "cannot run 2 executors and 1 driver with 1536 MB in all" in said
    assert "the quota share of the namespace lab allows 1049 MB" in said
    with cluster.quota(**{"limits.cpu": "8"}):
        assert "set hibana.kubernetes.executor.limit.cores" in cluster.submit(JOB, status=2).stderr


def test_a_large_program_needs_a_place_for_its_upload(cluster):
    flags = cluster.flags.rpartition(" -c ")[0]
    said = cluster(f"hibana submit {flags} --deploy-mode cluster {JOB}", status=2).stderr
    assert "set hibana.kubernetes.upload.path" in said


def test_a_program_in_the_image_needs_no_upload(cluster):
    for node in cluster.nodes:
        shutil.copy(cluster.build / "bin" / "word_count", cluster.outside(cluster.private, node))
    flags = cluster.flags.rpartition(" -c ")[0]
    program = f"local://{cluster.private}/word_count"
    cluster(f"hibana submit {flags} --deploy-mode cluster {program} text.txt counts")
    assert "word\t12\n" in [part.read_text() for part in cluster.home.glob("counts/part-*")]


@pytest.mark.parametrize("tampered", [False, True])
def test_an_upload_can_be_neither_read_nor_changed(cluster, tampered):
    flags = "--deploy-mode cluster --no-wait -c hibana.kubernetes.image=hibana:slow"
    (cluster.home / "large").write_bytes(bytes(1 << 20))
    (cluster.home / "job.py").write_text("print('private')")
    cluster.submit(f"{flags} --files large job.py")
    (upload,) = cluster.folder.glob("uploads/*")
    content = upload.read_bytes()
    assert b"private" not in content
    upload.write_bytes(content[:-1] + bytes([content[-1] ^ tampered]))

    cluster.wait_until(lambda: cluster.pods("driver"))
    (pod,) = cluster.pods("driver")
    cluster.api("PATCH", f"pods/{pod}", {"metadata": {"labels": {"pulled": "yes"}}})
    logs = cluster("hibana logs app-1 --follow")
    assert logs.stdout == ("" if tampered else "private\n")
    assert ("has changed since its upload" in logs.stderr) == tampered
