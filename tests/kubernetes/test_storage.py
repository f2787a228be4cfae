"""As on a real cluster, the program and its data travel through S3."""

from stores.seaweed import BUCKET, running_seaweed


def test_a_program_its_input_and_its_output_go_through_s3(cluster, root, tmp_path_factory):
    def run():
        weed = root / "build" / "seaweedfs" / "bin" / "weed"
        # The head's network leads only to the nodes.
        with running_seaweed(weed, tmp_path_factory.mktemp("s3"), bind="0.0.0.0") as server:
            server.request(f"{BUCKET}/text.txt", "--upload-file", cluster.home / "text.txt")
            cluster.submit(
                f"--deploy-mode cluster -c hibana.kubernetes.upload.path=s3://{BUCKET}/uploads",
                *("-c", "hibana.partitions=1", "word_count"),
                *(f"s3://{BUCKET}/{name}" for name in ("text.txt", "counts")),
                **server.variables
                | {"AWS_ENDPOINT_URL": f"http://{cluster.addresses['head']}:{server.port}"},
            )
            return server.request(f"{BUCKET}/counts/part-00000"), server.request(BUCKET)

    counts, listing = cluster.on_head.submit(run).result()
    assert counts == b"word\t12\n"
    assert b"counts/_SUCCESS" in listing
    assert b".bundle" not in listing
