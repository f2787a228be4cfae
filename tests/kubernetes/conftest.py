"""A real control plane on the head, and two nodes with a stand-in for the kubelet.

Commands run as a user who has only the role of kubernetes/rbac.yaml, in the namespace `lab`. After
each test, no job, pod, Secret, process or staged file may be left.
"""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from clusters.hosts import Hosts
from kubelet.api import Api

SERVER = "https://192.0.2.100:6443"

# It says when it has its executors, and goes on once the test has made the file `go`.
HOLDING = """
import os, sys, time
from hibana import SparkContext

with SparkContext() as sc:
    squares = sc.range(1000, numSlices=4).map(lambda n: n * n).cache()
    squares.count()
    print("ready", flush=True)
    while not os.path.exists("go"):
        time.sleep(0.05)
    print(squares.map(lambda n: (n % 2, n)).reduceByKey(int.__add__).values().sum())
"""


class Cluster(Hosts):
    flags = f"--master k8s://{SERVER} -c spark.kubernetes.container.image=hibana:test"
    flags += " -c spark.kubernetes.namespace=lab -c spark.executor.memory=512m"

    def boot(self, root, servers):
        self.control = self.folder / "control"
        self.control.mkdir()
        image_path = self.environment["PATH"]
        self.environment |= {
            "PATH": f"{servers}:{image_path}",
            "KUBECONFIG": str(self.control / "user.kubeconfig"),
            "KUBECACHEDIR": str(self.control / "cache"),
            "HIBANA_PYTHON": str(self.build / "bin" / "hibana-python"),
        }
        self.environment = {k: v for k, v in self.environment.items() if "proxy" not in k.lower()}
        self.environment.pop("KUBERNETES_SERVICE_HOST", None)
        self.flags += f" -c spark.kubernetes.file.upload.path={self.folder}/uploads"

        service = Path(__file__).with_name("service.sh")
        self.service = subprocess.Popen(
            [*self.prefix("head"), service, self.control, self.addresses["head"]],
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.service.stdout.readline()
        network = os.open(self.outside("/proc/1/ns/net"), os.O_RDONLY)
        self.on_head = ThreadPoolExecutor(1, initializer=lambda: os.setns(network))
        for node in self.nodes:
            self.serve(
                f"{sys.executable} -m kubelet",
                *(self.control, node, self.addresses[node]),
                on=node,
                IMAGE_PATH=image_path,
                PYTHONPATH=str(root / "tests" / "support"),
            )
        self.kubectl("create namespace lab")
        self.kubectl("apply --validate=false -n lab -f", root / "kubernetes" / "rbac.yaml")
        self.kubectl("create rolebinding user -n lab --role hibana --user user")
        self.wait_until(lambda: len(self.api("GET", "/api/v1/nodes")["items"]) == len(self.nodes))

    def kubectl(self, line, *words):
        return self(f"kubectl {line}", *words, KUBECONFIG=str(self.control / "admin.kubeconfig"))

    def api(self, method, path, body=None):
        """As the administrator. A path that is not whole is in the namespace."""
        if not path.startswith("/"):
            path = f"/{'apis/batch' if path.startswith('jobs') else 'api'}/v1/namespaces/lab/{path}"
        return self.on_head.submit(Api(self.control), method, path, body).result()

    def objects(self, kind):
        return {item["metadata"]["name"]: item for item in self.api("GET", kind)["items"]}

    def pods(self, role):
        return self.objects(f"pods?labelSelector=hibana/role={role}")

    def submit(self, line, *words, **options):
        return self(f"hibana submit {self.flags} {line}", *words, **options)

    def hold(self, flags="", **variables):
        """Submits `HOLDING`, and returns once it is ready."""
        (self.home / "holding.py").write_text(HOLDING)
        process = self.start(f"hibana submit {self.flags} {flags} holding.py", **variables)
        assert process.stdout.readline() == "ready\n", process.communicate()[1]
        return process

    def release(self, process):
        (self.home / "go").touch()
        done = self.finish(process)
        assert done.stdout == f"{sum(n * n for n in range(1000))}\n"
        return done

    @contextmanager
    def quota(self, **hard):
        self.api("POST", "resourcequotas", {"metadata": {"name": "share"}, "spec": {"hard": hard}})
        self.wait_until(lambda: self.api("GET", "resourcequotas/share")["status"].get("used"))
        try:
            yield
        finally:
            self.api("DELETE", "resourcequotas/share")

    def clear(self):
        """So that what a failed test left does not fail the next."""
        while self.started:
            if (process := self.started.pop()).poll() is None:
                self.signal(process, signal.SIGKILL)
        for kind in ("jobs", "secrets"):
            self.api("DELETE", f"{kind}?propagationPolicy=Background")
        shutil.rmtree(self.folder / "uploads", ignore_errors=True)

    def leftovers(self):
        objects = [name for kind in ("jobs", "pods", "secrets") for name in self.objects(kind)]
        return [*objects, *self.folder.glob("uploads/*")] or super().leftovers()


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory, root, build):
    if not (servers := os.environ.get("HIBANA_TEST_KUBERNETES")):
        pytest.skip("scripts/test-kubernetes installs Kubernetes and runs these")
    with Cluster(tmp_path_factory.mktemp("kubernetes"), build, nodes=2) as cluster:
        cluster.boot(root, servers)
        yield cluster
        cluster.service.communicate()


@pytest.fixture
def cluster(shared_cluster, tmp_path):
    (tmp_path / "text.txt").write_text("word " * 12)
    try:
        with shared_cluster.one_test(tmp_path):
            yield shared_cluster
    finally:
        shared_cluster.clear()


@pytest.fixture(params=["client", "cluster"])
def mode(request):
    return f"--deploy-mode {request.param}"
