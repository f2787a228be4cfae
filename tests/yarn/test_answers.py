"""Programs give the same answers on YARN as on threads."""

from clusters.answers import *  # noqa: F403
from clusters.answers import lines_in


def test_input_and_output_may_be_on_hdfs(cluster):
    cluster("hibana generate text --size 300000 --output text.txt")
    cluster("word_count text.txt here")
    cluster.hadoop.dfs("-put", cluster.home / "text.txt", "/text.txt")
    cluster(
        "hibana submit --master yarn --deploy-mode cluster word_count",
        "hdfs:///text.txt",
        "hdfs://lake/counts",
    )
    counts = cluster.hadoop.dfs("-cat", "/counts/part-*")
    assert sorted(counts.splitlines()) == lines_in(cluster.home / "here")
    assert cluster.reports()[-1]["finalStatus"] == "SUCCEEDED"
