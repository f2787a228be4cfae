"""Event logs on a store that fails or changes. The contract has the ordinary cases."""

import json
import subprocess

import pages
import pytest


@pytest.mark.parametrize(("attempts", "says"), [(1, "stops short"), (1000, "may stop short")])
def test_a_store_that_fails_later_neither_fails_nor_holds_the_program(
    build, proxy, store, tmp_path, attempts, says
):
    settings = [f"hibana.events.dir={store.url('events')}", f"hibana.s3.attempts={attempts}"]
    command = [build / "bin" / "hibana-python", "-c", pages.DRIVER, *settings]
    with pages.serving(command, env=store.environment | {"TMPDIR": str(tmp_path)}) as driver:
        proxy.fault = lambda request: "busy"
        printed, said = driver.process.communicate("print(sc.range(101).sum())\n", pages.TIMEOUT)
    assert (driver.process.returncode, printed) == (0, "5050\n")
    assert said.count(says) == 1


def test_a_segment_that_is_replaced_as_it_is_read_is_no_damage(build, proxy, root, store):
    segments = sorted(root.glob("tests/history/version-1/*/*.jsonl"))
    first, second = (path.read_bytes() for path in segments)
    name, longer = "run/events-00000.jsonl", [first + second]
    store.write(name, first)

    def replace_once(request):
        if request.method == "GET" and request.path.endswith(name) and longer:
            store.write(name, longer.pop())

    proxy.fault = replace_once
    command = [build / "bin" / "hibana", "history", store.url("run"), "--format=json"]
    (run,) = json.loads(subprocess.check_output(command, env=store.environment, timeout=120))
    assert (run["state"], longer) == ("finished", [])
