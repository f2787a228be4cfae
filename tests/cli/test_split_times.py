"""`split` puts times in order, however they are spelled, or says why it cannot."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

NOON = datetime(2024, 5, 31, 12, tzinfo=UTC)


@pytest.fixture
def master():
    return "local[2]"


@pytest.fixture
def split(hibana, write):
    def run(times, flags, status=0):
        write("r", "user;item;time\n" + "".join(f"u;i{n};{time}\n" for n, time in enumerate(times)))
        return hibana(f"split r --train a --test b {flags}", status=status)

    return run


@pytest.fixture
def held_out(split, tmp_path):
    def run(times, flags):
        split(times, flags)
        return [line.split(";")[2] for line in (tmp_path / "b").read_text().splitlines()[1:]]

    return run


SPELLINGS_OF_NOON = [
    "20240531T120000Z",
    "20240531T1400+0200",
    "20240531_120000",
    "20240531120000",
    "2024-05-31 05:00:00 PDT",
    "2024-05-31 07:00:00 CDT",
    "2024-05-31 06:00:00 CST",
    "2024-05-31 22:00 AEST",
    "2024-05-31 14:00:00 +0200 CEST",
    "2024-05-31 14:00:00.000 Europe/Oslo",
    "2024-05-31T14:00+02:00[Europe/Oslo]",
    "2024-05-31-12.00.00.000000",
    "2024/05/31 2:00:00 PM GMT+2",
    "31-MAY-24 12.00.00.000000 PM",
    "31-MAY-24 05.00.00.000000000 AM -07:00",
    "31MAY2024:12:00:00",
    "31/May/2024:12:00:00 +0000",
    "May 31, 2024 at 12:00 p.m.",
    "Fri May 31 08:00:00 EDT 2024",
    "Fri May 31 2024 14:00:00 GMT+0200 (Central European Summer Time)",
    *(str(int(NOON.timestamp()) * 1000**power) for power in range(4)),
]


def test_every_spelling_of_one_moment_is_that_moment(held_out):
    before, after = "2024-05-31T11:59:59.999999999", "2024-05-31T12:00:00.000000001"
    times = [before, *SPELLINGS_OF_NOON, after]
    assert held_out(times, "--from 2024-05-31T12:00") == times[1:]
    assert held_out(times, f"--from {after}") == [after]


@pytest.mark.parametrize(
    "form", ["%y/%m/%d", "%d/%m/%y", "%m/%d/%y", "%y.%m.%d", "%d.%m.%y", "%y-%b-%d", "%d-%b-%y"]
)
def test_the_dates_of_a_table_show_where_a_short_year_is(held_out, form):
    days = [NOON - timedelta(days=n) for n in random.Random(1).sample(range(900), 300)]
    expected = [day.strftime(form) for day in days if day.year >= 2023]
    assert held_out([day.strftime(form) for day in days], "--from 2023-01-01") == expected


def test_a_place_has_the_offset_of_each_season(held_out):
    moments = [NOON - timedelta(days=n, minutes=n % 2) for n in range(0, 400, 7)]
    zone = ZoneInfo("America/Los_Angeles")
    times = [f"{moment.astimezone(zone):%Y-%m-%d %H:%M} {zone.key}" for moment in moments]
    for cut in (2, 20):
        assert held_out(times, f"--from {moments[cut].isoformat()}") == times[: cut + 1]


@pytest.mark.parametrize(
    ("late", "early", "flags"),
    [
        ("1717147800000000001", "1717147800000000000", ""),
        ("9007199254740993", "9007199254740992", ""),
        ("1717147800.000000001", "1717147800.000000000", ""),
        ("20240531093000000002", "20240531093000000001", ""),
        ("-1717147800000000000", "-1717147800000000001", ""),
        ("45443,50000001", "45443,5", ""),
        ("1717147801", "1717147800000", ""),
        ("20240601", "20240531093000", ""),
        ("9999-12-31", "0001-01-01", ""),
        ("24/06/01", "24/05/31", "--dates year-first"),
        ("01/01/00", "31/12/99", ""),
        ("00/01/01", "99/12/31", ""),
        ("24/6/1", "24/5/9", ""),
        ("2024-05-31 09:31 IST", "2024-05-31 09:30 IST", ""),
    ],
)
def test_close_or_unlike_times_keep_their_order(held_out, late, early, flags):
    assert held_out([late, early], f"--last 1 {flags}") == [late]


@pytest.mark.parametrize(
    ("times", "flags", "says"),
    [
        (["24/05/31", "24/06/01"], "", ["r:2", "--dates day-first or --dates year-first"]),
        (["01.05.20", "01.01.24"], "", ["r:2", "--dates day-first or --dates year-first"]),
        (["13/05/2024", "05/13/2024"], "", ["r:3", "does not have its day first"]),
        (["2024-05-31", "45444"], "", ["r:3", "serial day"]),
        (["45444"] * 300 + ["2024-05-31"], "", ["r:302", "serial days"]),
        (["45443", "45444"], "--from 2024-06-01", ["--from", "serial days"]),
        (["2024-05-31", "2024-06-01"], "--from 45444", ["--from", "serial day"]),
        (["2024-05-31 9:30 IST", "2024-05-31 9:30 UTC"], "", ["r:2", "write an offset"]),
        (["2024-05-31 9:30 CST", "2024-05-31 9:30 JST"], "", ["r:2", "write an offset"]),
        (["2024-05-30 9:30 CST", "2024-05-31 9:30 CST"], "--from 2024-05-31", ['zone "CST"']),
        (["2024-05-31", "2024-10-27 02:30 Europe/Oslo"], "", ["r:3", "write an offset"]),
    ],
)
def test_times_in_doubt_are_refused_with_the_cause(split, times, flags, says):
    message = split(times, flags or "--last 1", status=2).stderr
    assert all(part in message for part in says), message
