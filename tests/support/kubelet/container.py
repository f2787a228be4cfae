"""What a pod's spec gives its container: variables, words and mounted folders."""

import base64
import re
import time

from .api import RefusedError

# Each pair of arguments before `--` is a folder and where it goes.
ENTER = """
set -e
mount -t tmpfs tmpfs /run
while [ "$1" != -- ]; do
  mkdir -p "$3"
  mount --bind -o "$1" "$2" "$3"
  shift 3
done
shift
exec "$@"
"""


def expand(text, variables):
    """Kubernetes' rule: `$$` is `$`, and `$(NAME)` is a variable that is defined."""

    def replace(match):
        return "$" if match[0] == "$$" else variables.get(match[1], match[0])

    return re.sub(r"\$\$|\$\(([^)]*)\)", replace, text)


class Container:
    def __init__(self, api, pod, folder):
        self.api, self.pod, self.folder = api, pod, folder
        (self.spec,) = pod["spec"]["containers"]
        self.namespace = f"/api/v1/namespaces/{pod['metadata']['namespace']}"

    def field(self, source):
        part, name = source["fieldRef"]["fieldPath"].split(".")
        return self.pod[part][name]

    def read(self, kind, name):
        """A kubelet waits for one that is not there yet."""
        for _ in range(300):
            try:
                return self.api("GET", f"{self.namespace}/{kind}/{name}")["data"]
            except RefusedError:
                time.sleep(0.1)
        raise LookupError(f"{kind}/{name}")

    def files_of(self, source):
        if secret := source.get("secret"):
            data = self.read("secrets", secret["secretName"])
            return {name: base64.b64decode(content) for name, content in data.items()}
        if projected := source.get("projected"):
            parts = map(self.files_of, projected["sources"])
            return {name: content for part in parts for name, content in part.items()}
        if settings := source.get("configMap"):
            data = self.read("configmaps", settings["name"])
            return {name: content.encode() for name, content in data.items()}
        if fields := source.get("downwardAPI"):
            return {item["path"]: self.field(item).encode() for item in fields["items"]}
        if token := source.get("serviceAccountToken"):
            path = (
                f"{self.namespace}/serviceaccounts/{self.pod['spec']['serviceAccountName']}/token"
            )
            return {token["path"]: self.api("POST", path, {"spec": {}})["status"]["token"].encode()}
        assert "emptyDir" in source
        return {}

    def mounts(self):
        volumes = {volume["name"]: volume for volume in self.pod["spec"]["volumes"]}
        for mount in self.spec["volumeMounts"]:
            volume, folder = volumes[mount["name"]], self.folder / mount["name"]
            if "hostPath" in volume:
                yield from ("rw", volume["hostPath"]["path"], mount["mountPath"])
                continue
            folder.mkdir()
            for name, content in self.files_of(volume).items():
                (folder / name).write_bytes(content)
            yield from ("rw" if "emptyDir" in volume else "ro", folder, mount["mountPath"])

    def variables(self):
        host, port = self.api.address.split(":")
        variables = {"KUBERNETES_SERVICE_HOST": host, "KUBERNETES_SERVICE_PORT": port}
        for entry in self.spec.get("env", []):
            if source := entry.get("valueFrom"):
                variables[entry["name"]] = self.field(source)
            else:
                variables[entry["name"]] = expand(entry.get("value", ""), variables)
        return variables

    def command(self, variables):
        """The container's own command is process 1 of its namespace, as in a real one."""
        words = [
            expand(word, variables) for word in self.spec["command"] + self.spec.get("args", [])
        ]
        apart = ["unshare", "--mount", "--pid", "--mount-proc", "--kill-child"]
        return [*apart, "sh", "-c", ENTER, "sh", *self.mounts(), "--", *words]
