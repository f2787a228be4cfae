"""What --report does for every command."""

import csv
import subprocess

import pytest
from playwright.sync_api import expect
from reports import HOSTILE, has_no_markup, labels, on_executors, on_threads, result

ROUTE = "distances g.csv --directed --from s"


@on_executors
def test_a_report_has_the_command_its_rows_its_notices_and_the_run(report, hibana, write):
    write("g.csv", "from,to\n" + "".join(f"s,{n}\n" for n in range(130)))
    output, page = report(ROUTE)
    assert output == hibana(ROUTE)
    assert result(page) == output.rows[:100]
    expect(page.locator(".result")).to_contain_text("The first 100 of 131 rows; 31 more")
    expect(page.locator(".command")).to_contain_text(f"hibana {ROUTE} --report report.html")
    expect(page.locator(".notices")).to_contain_text("there is no cost column")
    expect(page.locator(".timings")).to_contain_text("Compute")
    page.get_by_role("link", name="Lineage").click()
    expect(page.locator(".lineage .stage").first).to_be_visible()


@on_threads
@pytest.mark.parametrize("flags", ["", "--format table", "--format json", "--output o.parquet"])
def test_names_stay_text_in_the_rows_of_any_format(report, hibana, star, flags):
    star([*HOSTILE, "a}b:c", "back\\slash"])
    expected = hibana(ROUTE).rows
    if "json" in flags:
        expected = [{**row, "cost": row["cost"].replace("inf", "")} for row in expected]
    _, page = report(f"{ROUTE} {flags}")
    assert result(page) == expected
    assert {f"{name}: cost 0.1" for name in HOSTILE} < set(labels(page, ".answer circle"))
    assert set(HOSTILE) < {text.split(": ")[0] for text in labels(page, ".search circle")}
    assert has_no_markup(page)


@on_threads
def test_a_failed_check_is_reported_with_names_as_text(report, tmp_path):
    hub, script, comment = HOSTILE[:3]
    with (tmp_path / "g.csv").open("w") as file:
        rows = [
            [script, hub, comment, 1, 10],
            [hub, hub, "x", 1, 10],
            [comment, "x", comment, 1, 5],
        ]
        csv.writer(file).writerows([["name", "from", "to", "cost", "capacity"], *rows])
    (tmp_path / "d.csv").write_text(f"from,to,volume\n{hub},{comment},8\n")
    output, page = report("failures g.csv d.csv --undirected --max-utilization 1", status=3)
    reason = output.stderr.partition("check failed: ")[2].strip()
    expect(page.locator(".failed")).to_have_text(f"The check failed: {reason}")
    page.get_by_role("button", name=f"Without {script}").click()
    assert f"{script}: {hub} → {comment}, down" in labels(page, ".links path")
    assert has_no_markup(page)


@on_threads
def test_lines_of_text_and_a_reader_that_leaves_early(hibana, open_page, tmp_path):
    line = "generate text --size 1000000"
    command = hibana.command(line, "--report", "report.html")
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as running:
        running.stdout.close()
    assert running.returncode == 0
    lines = hibana(line).stdout.splitlines()
    page = open_page(tmp_path / "report.html")
    expect(page.locator(".result")).to_contain_text(f"of {len(lines):,} rows")
    assert result(page)[0]["line"].endswith(lines[0])


@on_threads
def test_secrets_are_left_out(hibana, star, tmp_path):
    star("ab")
    secrets = "--conf hibana.s3.secret.key=hush-1 --conf=hibana.s3.session.token=hush-2"
    hibana(f"{ROUTE} {secrets} --conf hibana.task.attempts=3 --report r.html")
    page = (tmp_path / "r.html").read_text()
    assert "hush" not in page
    assert "hibana.s3.secret.key=(hidden)" in page
    assert "hibana.task.attempts=3" in page


@on_threads
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("info g.html --report r.txt", "end it in .html"),
        ("info g.html --report ./g.html", "would replace the input g.html"),
        ("info g.html --report link.html", "would replace the input g.html"),
        ("info g.html --report g.html/r.html", "g.html/r.html"),
        ("info g.html --report r.html --skip-bad-rows r.html", "also the file of --skip-bad-rows"),
        ("save g.html --directed --output r.html --report r.html", "clashes with --output"),
        ("train g.html --model m --report m/r.html", "clashes with --model"),
        ("train g.html --model m --titles g.html", "--titles goes only with --report"),
        ("train g.html --model m --titles none.csv --report r.html", "none.csv"),
    ],
)
def test_a_report_that_would_do_harm_is_refused_first(hibana, write, tmp_path, line, message):
    (tmp_path / "link.html").symlink_to(write("g.html", "from,to\na,b\n"))
    output = hibana(line, status=2)
    assert message in output.stderr
    assert output.stdout == ""
    assert sorted(path.name for path in tmp_path.iterdir()) == ["g.html", "link.html"]
    assert (tmp_path / "g.html").read_text() == "from,to\na,b\n"


def test_a_job_that_fails_leaves_the_old_report(hibana, write, tmp_path):
    write("g.csv", "from,to\na,b\n")
    write("r.html", "old")
    hibana("route g.csv a nowhere --directed --report r.html", status=2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["g.csv", "r.html"]
    assert (tmp_path / "r.html").read_text() == "old"
