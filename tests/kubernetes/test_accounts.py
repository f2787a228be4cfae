"""Each way in which a kubeconfig says who the user is."""

import json
import subprocess

import pytest

SERVER = "https://192.0.2.100:6443"
JOB = "word_count text.txt counts"


@pytest.fixture
def token(cluster):
    return (cluster.control / "user.token").read_text().strip()


@pytest.fixture
def kubeconfig(cluster):
    """Writes one whose current context is for another server, which nothing may call."""

    def write(user, **of_cluster):
        ours = {"server": SERVER, "certificate-authority": str(cluster.control / "ca.crt")}
        config = {
            "current-context": "other",
            "clusters": [
                {"name": "ours", "cluster": ours | of_cluster},
                {"name": "other", "cluster": {"server": "https://192.0.2.100:1"}},
            ],
            "users": [{"name": "me", "user": user}],
            "contexts": [
                {"name": name, "context": {"cluster": name, "user": "me", "namespace": "lab"}}
                for name in ("ours", "other")
            ],
        }
        (cluster.home / "kube").mkdir(exist_ok=True)
        (cluster.home / "kube" / "config").write_text(json.dumps(config))
        return {"KUBECONFIG": "kube/config"}

    return write


def test_a_program_finds_its_server_and_namespace_in_the_context(cluster, kubeconfig, token):
    settings = "--conf hibana.kubernetes.image=hibana:test --conf hibana.kubernetes.context=ours"
    cluster(f"{JOB} --master k8s:// {settings}", **kubeconfig({"token": token}))
    assert [part.read_text() for part in cluster.home.glob("counts/part-*")].count(
        "word\t12\n"
    ) == 1


def test_a_client_certificate_is_a_login(cluster, kubeconfig):
    config = kubeconfig({"client-certificate": "me.crt", "client-key": "me.key"})
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=user -keyout me.key -out me.crt"
    signer = ["-CA", cluster.control / "ca.crt", "-CAkey", cluster.control / "ca.key"]
    subprocess.run([*make.split(), *signer], cwd=cluster.home / "kube", check=True)
    cluster.submit(JOB, **config)


def test_a_plugin_is_run_again_when_its_token_is_refused(cluster, kubeconfig, token):
    plugin = {
        "apiVersion": "client.authentication.k8s.io/v1",
        "command": "./login",
        "args": [str(cluster.home / "asked")],
        "env": [{"name": "GOOD", "value": token}],
        "interactiveMode": "Never",
        "provideClusterInfo": True,
    }
    config = kubeconfig({"exec": plugin})
    login = cluster.home / "kube" / "login"
    login.write_text(
        '#!/bin/sh\n[ -e "$1" ] || GOOD=expired\necho "$KUBERNETES_EXEC_INFO" >"$1"\n'
        """echo '{"status": {"token": "'$GOOD'"}}'"""
    )
    login.chmod(0o700)
    cluster.submit(JOB, **config)
    assert json.loads((cluster.home / "asked").read_text())["spec"]["cluster"]["server"] == SERVER


def test_a_token_is_taken_from_beside_the_file_that_names_it(cluster, kubeconfig, token, write):
    write("elsewhere/config", json.dumps({"users": [{"name": "you", "user": {"token": "x"}}]}))
    write("elsewhere/token", "for-another-server")
    write("kube/token", token)
    own = kubeconfig({"tokenFile": "token"})["KUBECONFIG"]
    cluster.submit(JOB, KUBECONFIG=f"elsewhere/config:{own}")


def test_a_token_may_rotate_while_the_driver_runs(cluster, kubeconfig):
    def new_token(secret):
        cluster.api("POST", "/api/v1/namespaces/lab/secrets", {"metadata": {"name": secret}})
        bound = {"boundObjectRef": {"apiVersion": "v1", "kind": "Secret", "name": secret}}
        made = cluster.api("POST", "serviceaccounts/hibana/token", {"spec": bound})
        (cluster.home / "kube" / "token").write_text(made["status"]["token"] + "\n")

    config = kubeconfig({"tokenFile": "token"})
    new_token("old")
    driver = cluster.hold(**config)
    old = (cluster.home / "kube" / "token").read_text().strip()
    new_token("new")
    cluster.api("DELETE", "secrets/old")
    review = ("POST", "/apis/authentication.k8s.io/v1/tokenreviews", {"spec": {"token": old}})
    cluster.wait_until(lambda: not cluster.api(*review)["status"].get("authenticated"))

    lost = min(cluster.pods("executor"))
    cluster.api("DELETE", f"pods/{lost}")
    cluster.wait_until(lambda: len(cluster.pods("executor").keys() - {lost}) == 2)
    cluster.release(driver)
    cluster.wait_until(lambda: not cluster.objects("jobs"))
    cluster.api("DELETE", "secrets/new")


def test_a_wrong_token_is_refused_and_not_shown(cluster, kubeconfig):
    said = cluster.submit(JOB, status=2, **kubeconfig({"token": "mistaken"})).stderr
    assert f"{SERVER} does not accept the credentials of the context ours" in said
    assert "mistaken" not in said


def test_credentials_go_only_to_their_own_server(cluster, kubeconfig, token):
    config = kubeconfig({"token": token})
    said = cluster.submit(f"-c spark.kubernetes.context=other {JOB}", status=2, **config).stderr
    assert f"the context other is for the server https://192.0.2.100:1, not for {SERVER}" in said
    said = cluster(f"{JOB} --master k8s://192.0.2.1:6443", status=2, **config).stderr
    assert "has no context for the server https://192.0.2.1:6443" in said


@pytest.mark.parametrize(
    ("user", "of_cluster", "message"),
    [
        ({"token": "any"}, {"certificate-authority": ""}, "certificate"),
        ({"token": "any", "as": "admin"}, {}, 'has "as", which Hibana does not support'),
        ({"exec": {"command": "no-login", "installHint": "get it"}}, {}, "no-login: No such"),
        ({"tokenFile": "absent"}, {}, "absent"),
    ],
)
def test_a_login_that_cannot_work_says_why(cluster, kubeconfig, user, of_cluster, message):
    assert message in cluster.submit(JOB, status=2, **kubeconfig(user, **of_cluster)).stderr


def test_a_missing_kubeconfig_is_named(cluster):
    assert "set KUBECONFIG" in cluster.submit(JOB, status=2, KUBECONFIG="absent").stderr
