"""What is particular to files in HDFS: names, owners, permissions and sizes."""

import filecmp

GENERATE = "generate backbone --size 50 --output"


def test_names_stand_for_themselves(hibana, hdfs, folder, url):
    name = "a b+c%20d;e&f=g#ü.csv"
    hibana(GENERATE, f"{url}/{name}")
    assert hdfs.dfs("-ls", "-C", folder) == f"{folder}/{name}\n"
    assert len(hibana("pagerank", f"{url}/{name}").rows) == 50


def test_a_listing_of_several_pages_is_whole(hibana, hdfs, url, write, tmp_path):
    for n in range(45):
        write(f"links/{n}+&.csv", f"from,to\nhub,{n}\n")
    hdfs.dfs("-put", tmp_path / "links", url)
    assert len(hibana(f"pagerank {url}/links").rows) == 46


def test_a_file_larger_than_its_buffer_arrives_whole(hibana, hdfs, url, tmp_path):
    for output in (f"{url}/text.txt", "text.txt"):
        hibana("generate text --size 20000000 --output", output)
    hdfs.dfs("-get", f"{url}/text.txt", tmp_path / "back.txt")
    assert (tmp_path / "text.txt").stat().st_size > 16 << 20
    assert filecmp.cmp(tmp_path / "text.txt", tmp_path / "back.txt", shallow=False)


def test_new_files_heed_the_mask_and_replaced_ones_keep_their_rights(hibana, hdfs, url):
    mask = "--conf=hibana.hadoop.fs.permissions.umask-mode"
    hibana(GENERATE, f"{url}/a/g.csv", f"{mask}=027")
    hibana(GENERATE, f"{url}/b.csv", f"{mask}=u=rwx,g=,o=")
    hibana(GENERATE, f"{url}/c.csv")
    hibana(GENERATE, f"{url}/b.csv")
    paths = (f"{url}/{name}" for name in ("a", "a/g.csv", "b.csv", "c.csv"))
    assert hdfs.dfs("-stat", "%a", *paths).split() == ["750", "640", "600", "644"]


def test_executors_act_as_the_drivers_user(program, build, hdfs, url, write, monkeypatch):
    count = program(build / "bin" / "word_count")
    hdfs.dfs("-put", write("text.txt", "a b"), url)
    monkeypatch.setenv("HADOOP_USER_NAME", "guest")
    said = count(f"{url}/text.txt {url}/counts", status=2).stderr
    assert "Permission denied: user=guest, access=WRITE" in said
    hdfs.dfs("-chown", "guest", url)
    count(f"{url}/text.txt {url}/counts")
    assert set(hdfs.dfs("-stat", "%u", f"{url}/counts/*").split()) == {"guest"}


def test_a_full_quota_is_named(hibana, hdfs, folder, url):
    assert hdfs.tell("allow-names", 1, folder) == 0
    assert "quota" in hibana(GENERATE, f"{url}/g.csv", status=1).stderr
