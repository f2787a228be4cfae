"""Hadoop's own files, and each form of URL, lead to the right name node."""

import ssl
import subprocess

import pytest
from hadoop.relay import Relay
from hadoop.sites import write_site

LINKS = "from,to\na,b\n"


@pytest.fixture
def master():
    return "local[1]"


@pytest.fixture
def links(hdfs, folder, write):
    hdfs.dfs("-put", write("g.csv", LINKS), folder)
    return f"{folder}/g.csv"


@pytest.fixture
def reads(hibana):
    return lambda *words: hibana("pagerank", *words).stdout == hibana("pagerank g.csv").stdout


@pytest.fixture
def own_files(hdfs, monkeypatch, tmp_path):
    monkeypatch.setenv("HADOOP_CONF_DIR", str(tmp_path))


@pytest.mark.parametrize(
    "root",
    [
        "hdfs://",
        "hdfs://lake:8020",
        "hdfs://localhost:8021",
        "webhdfs://lake",
        "webhdfs://localhost:9870",
    ],
)
def test_each_form_of_url(reads, links, root):
    assert reads(root + links)


def test_a_host_needs_no_files(reads, links, monkeypatch):
    monkeypatch.delenv("HADOOP_CONF_DIR")
    assert reads(f"hdfs://localhost:8020{links}")


def test_a_single_name_node_that_listens_everywhere(reads, links, relay, own_files, tmp_path):
    write_site(tmp_path / "core-site.xml", {"fs.default.name": "hdfs://localhost:8020/"})
    address = {"dfs.namenode.http-address": f"0.0.0.0:{relay.server_port}"}
    write_site(tmp_path / "hdfs-site.xml", address)
    assert reads(f"hdfs://{links}")
    assert relay.queries


def test_variables_inclusions_and_final_values(reads, links, write, monkeypatch, tmp_path):
    monkeypatch.delenv("HADOOP_CONF_DIR")
    monkeypatch.setenv("HADOOP_HOME", str(tmp_path))
    monkeypatch.setenv("NODE", "localhost")
    write(
        "etc/hadoop/core-site.xml",
        """<?xml version="1.0"?>
        <?xml-stylesheet type="text/xsl" href="configuration.xsl"?>
        <configuration xmlns:xi="http://www.w3.org/2001/XInclude">
          <property>
            <name> port </name>
            <description>Not <b>8020</b></description>
            <value>
              ${env.UNSET:-9870}
            </value>
            <final>true</final>
          </property>
          <xi:include href="absent.xml"><xi:fallback/></xi:include>
          <xi:include href="more/services.xml">
            <xi:fallback><property name="dfs.nameservices" value="none"/></xi:fallback>
          </xi:include>
        </configuration>""",
    )
    more = write("etc/hadoop/more/services.xml", "")
    write_site(more, {"dfs.nameservices": "pond, sea", "fs.defaultFS": "hdfs://sea"})
    site = {"port": 1, "dfs.namenode.http-address.sea": "${env.NODE}:${port}"}
    write_site(tmp_path / "etc/hadoop/hdfs-site.xml", site)
    assert reads(f"hdfs://{links}")


def test_sparks_spelling_overrides_the_files(hibana, build, links, own_files):
    flag = "--conf=spark.hadoop.fs.defaultFS=webhdfs://localhost:9870"
    line = f"submit --master local[1] {flag} {build}/bin/hibana pagerank hdfs://{links}"
    assert len(hibana(line).rows) == 2


def test_an_unknown_name_service_says_which_file_is_missing(hibana, hdfs, monkeypatch, tmp_path):
    said = lambda url: hibana("pagerank", url, status=2).stderr  # noqa: E731
    assert f"{hdfs.configuration}/hdfs-site.xml does not set dfs.name" in said("hdfs://pond/g.csv")
    monkeypatch.setenv("HADOOP_CONF_DIR", str(tmp_path))
    assert f"hdfs-site.xml is missing from {tmp_path}; set HADOOP_CONF" in said("hdfs://lake/g.csv")
    monkeypatch.delenv("HADOOP_CONF_DIR")
    assert "core-site.xml is missing; set HADOOP_CONF_DIR" in said("hdfs:///g.csv")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("<property></value>", "core-site.xml:2: bad XML: mismatched tag"),
        ('<xi:include href="absent.xml"/>', "absent.xml is missing"),
        ('<xi:include href="core-site.xml"/>', "past the limit of 10"),
        ('<property name="fs.defaultFS" value="${fs.defaultFS}/a"/>', "refers to itself"),
    ],
)
def test_a_broken_file_stops_only_a_job_that_needs_it(hibana, own_files, write, text, complaint):
    write("core-site.xml", f"<configuration>\n{text}</configuration>")
    assert complaint in hibana("pagerank hdfs:///g.csv", status=2).stderr
    assert hibana("pagerank", write("g.csv", LINKS), "--master", "local-cluster[1,1,512]").rows


def test_tls_trusts_only_the_given_authority(hibana, reads, links, tmp_path):
    make = "openssl req -x509 -noenc -newkey ed25519 -subj /CN=localhost -keyout key -out ca.pem"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key")
    with Relay(tls=tls) as relay:
        url = f"swebhdfs://{relay.address}{links}"
        assert "certificate" in hibana("pagerank", url, status=2).stderr
        assert reads(url, "--conf=hibana.hdfs.ca=ca.pem")
        relay.scheme = "http"
        said = hibana("pagerank --conf=hibana.hdfs.ca=ca.pem", url, status=2).stderr
        assert "the data node localhost has no TLS" in said
