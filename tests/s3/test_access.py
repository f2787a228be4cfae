"""Where the keys and the endpoint come from, and what is said when they are wrong."""

import ssl
import subprocess

import pytest
from stores import OnStore
from stores.proxy import running_proxy

LINKS = b"from,to,cost\na,b,1\nb,c,2\n"
ROUTE = "distances @g.csv --directed --from a"
KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
on_threads = pytest.mark.parametrize("master", ["threads"], indirect=True)


@pytest.fixture(autouse=True)
def links(store):
    store.write("g.csv", LINKS)


def is_answer(output):
    return output.column("cost") == ["0", "1", "3"]


def test_settings_win_over_variables_and_reach_executors(remote, server, store):
    store.environment |= dict.fromkeys([*KEYS, "AWS_SESSION_TOKEN"], "wrong")
    keys = f"--conf hibana.s3.access.key={server.key} --conf hibana.s3.secret.key={server.secret}"
    remote(f"{ROUTE} {keys} --output @costs.csv")
    assert store.read("costs.csv").splitlines()[-1].startswith(b"c,3")


def test_a_profile_gives_the_keys(remote, server, store, write):
    profile = f"[lab]\naws_access_key_id={server.key}\naws_secret_access_key={server.secret}\n"
    for name in KEYS:
        del store.environment[name]
    file = str(write("credentials", profile))
    assert is_answer(remote(ROUTE, AWS_SHARED_CREDENTIALS_FILE=file, AWS_PROFILE="lab"))


def test_sparks_settings_and_scheme_serve_a_submitted_program(
    build, master, server, store, write, tmp_path
):
    store.write("text.txt", b"word " * 10)
    for name in KEYS:
        store.environment[name] = "wrong"
    settings = {
        "access.key": server.key,
        "secret.key": server.secret,
        "endpoint": f"127.0.0.1:{server.port}",
        "connection.ssl.enabled": "false",
        "path.style.access": "true",
    }
    write("spark.conf", "".join(f"spark.hadoop.fs.s3a.{k} {v}\n" for k, v in settings.items()))
    paths = [store.url(name).replace("s3:", "s3a:") for name in ("text.txt", "counts")]
    submit = [build / "bin/hibana", "submit", "--master", master, "--properties-file", "spark.conf"]
    done = subprocess.run(
        [*submit, build / "bin/word_count", *paths, "--partitions", "1"],
        cwd=tmp_path,
        env=store.environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    assert store.read("counts/part-00000") == b"word\t10\n"
    assert server.secret not in done.stdout + done.stderr
    home = tmp_path.joinpath(store.environment["HOME"])
    kept = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    assert not any(server.secret.encode() in content for content in kept)


@on_threads
@pytest.mark.parametrize("wrong", KEYS)
def test_wrong_keys_are_refused_at_once_and_not_shown(remote, proxy, server, wrong):
    said = remote(ROUTE, status=2, **{wrong: "not-the-one"}).stderr
    assert "refused" in said
    assert "check AWS_ACCESS_KEY_ID" in said
    assert server.secret not in said
    assert "not-the-one" not in said
    assert len(proxy.requests) == 1


@on_threads
@pytest.mark.parametrize(
    "line", ["pagerank absent.csv --output @out.csv", "save absent.csv --output @out"]
)
def test_an_output_that_is_forbidden_is_refused_before_the_input_is_read(remote, line):
    assert "refused" in remote(line, status=2, AWS_ACCESS_KEY_ID="reader").stderr


@on_threads
def test_reading_needs_no_right_to_write(remote):
    assert is_answer(remote(ROUTE, AWS_ACCESS_KEY_ID="reader"))


@on_threads
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("info s3://no-bucket/g.csv", "s3://no-bucket/g.csv: no such file or folder"),
        ("info s3:///g.csv", "names no bucket"),
        ("info gs://lake/g.csv", "gs:// is no storage that Hibana knows"),
        ("info s3a://key:hush/hush@lake/g.csv", "holds no keys"),
        ("save @g.csv --output s3://lake --overwrite", "no part of a saved network"),
        ("info @g.csv --conf hibana.s3.attempts=many", "hibana.s3.attempts takes 1 to 1000"),
    ],
)
def test_a_bad_url_or_setting_is_named(hibana, store, line, message):
    line = line.replace(" @", " " + store.url(""))
    said = hibana(line, status=2, env=store.environment).stderr
    assert message in said
    assert "hush" not in said


@on_threads
def test_https_trusts_only_a_known_authority(hibana, server, store, tmp_path):
    making = "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=s3"
    words = [*making.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(words, cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    remote = OnStore(hibana, store)
    with running_proxy(server.port, tls) as proxy:
        store.environment["AWS_ENDPOINT_URL"] = proxy.url
        assert "is not trusted" in remote(ROUTE, status=2, AWS_MAX_ATTEMPTS="1").stderr
        assert not proxy.requests
        remote(f"{ROUTE} --output @costs.csv", AWS_CA_BUNDLE=str(tmp_path / "cert.pem"))
    assert store.read("costs.csv").splitlines()[-1].startswith(b"c,3")
