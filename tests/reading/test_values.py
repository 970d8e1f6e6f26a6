"""Times and weights as people write them. Cells are separated by | here."""

from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkcast
from linkcast.reading.tables import values
from linkcast.reading.tables.table import Table


def column(role, cells, title=None, form="text separated by commas"):
    frame = pd.DataFrame({role: cells.split("|") if isinstance(cells, str) else cells})
    return Table("a.csv", frame, frame[[]], {role: title or role}, lambda n: f"line {n + 1}", form)


def times(cells, title=None):
    return values.times(column("time", cells, title), "time").tolist()


def weights(cells, form="text separated by commas"):
    return values.weights(column("weight", cells, form=form)).tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("31122019|01012020|2022020", "2019-12-31|2020-01-01|2020-02-02"),
        ("12312019|1022020", "2019-12-31|2020-01-02"),
        ("20122019|19012020", "2019-12-20|2020-01-19"),
        ("311220192359|010120200000", "2019-12-31 23:59|2020-01-01"),
        ("122019|012020", "2019-12|2020-01"),
        ("12.2019|01.2020", "2019-12|2020-01"),
        ([12.2019, 1.202], "2019-12|2020-01"),
        ("12/2019|1/2020", "2019-12|2020-01"),
        ("2020.9|2020.10|2021.1", "2020-09|2020-10|2021-01"),
        ("2019Q4|2020-Q1", "2019-10|2020-01"),
        ("1/13/65|1/2/03", "1965-01-13|2003-01-02"),
        ("13-Jan-65|1 Feb 03 10:00", "1965-01-13|2003-02-01 10:00"),
        ("1. 2. 2020|3. 4. 2020", "2020-02-01|2020-04-03"),
        ("01 02 2020|13 02 2020", "2020-02-01|2020-02-13"),
        ("01.13.2020|02.01.2020", "2020-01-13|2020-02-01"),
        ("2020年1月13日|2020年2月1日 10:00", "2020-01-13|2020-02-01 10:00"),
        ("20200113T100000Z|20200201 10:00", "2020-01-13 10:00|2020-02-01 10:00"),
        ("1578873600000|1580515200|1580601600000", "2020-01-13|2020-02-01|2020-02-02"),
        ("1578873600|1580515200000000|1580601600", "2020-01-13|2020-02-01|2020-02-02"),
        ("1.578.873.600|1.580.515.200", "2020-01-13|2020-02-01"),
        ("1880-01-01|1890-01-01|1900-01-01", "1880|1890|1900"),
        ("1970-01-01|1972-01-01|1999-01-01", "1970|1972|1999"),
        ("1970-01-01 00:00:01|1970-01-01 00:00:09", "1970-01-01 00:00:01|1970-01-01 00:00:09"),
    ],
)
def test_dates(cells, expected):
    assert times(cells) == list(map(pd.Timestamp, expected.split("|")))


@pytest.mark.parametrize(
    ("cells", "title", "expected"),
    [
        ("98|99|00|01", "time", [1998, 1999, 2000, 2001]),
        ([98, 99, 0, 1], "Jahr", [1998, 1999, 2000, 2001]),
        (list(range(100)), "time", list(range(100))),
        ("1|2|70", "step", [1, 2, 70]),
        ("-1|0|1|2", "step", [-1, 0, 1, 2]),
        ("5|1900|2000|3600", "seconds", [5, 1900, 2000, 3600]),
        ("1.2|2.2", "time", [1.2, 2.2]),
        ("2019,5|2020", "time", [2019.5, 2020]),
        ("2019.25|2019.5", "time", [2019.25, 2019.5]),
        ("201012|201101", "time", [201012, 201101]),
        ("43831|43900", "step", [43831, 43900]),
        ("43831|43832.5", "Datum", [pd.Timestamp("2020-01-01"), pd.Timestamp("2020-01-02 12:00")]),
    ],
)
def test_numbers(cells, title, expected):
    assert times(cells, title) == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("01022020|03042020", "line 1.*day or the month first"),
        ("31122019|30122019|31022020", "line 3.*is not a year"),
        ("311219|010120|150220", "line 1.*two-digit year"),
        ("98|99|0|1", "line 1.*four digits"),
        ("2001|98|2002", "line 2.*other years have four"),
        (f"1/13/20|1/13/{(date.today().year + 5) % 100}", "line 2.*which century"),
        ("2020-01-13|43900|2020-01-14", "line 2.*is a number"),
        ("2020-01-13|10:30 2020", "line 2.*is not a year"),
        ("2020-01-13|0000-00-00", "line 2.*is not a year"),
    ],
)
def test_times_in_doubt(cells, message):
    with pytest.raises(linkcast.InputError, match=message):
        times(cells)


@pytest.mark.parametrize(
    "cells",
    [
        *(
            f"2019-05-01|{placeholder}|2020-01-13"
            for placeholder in ("1900-01-01", "9999-12-31", "0001-01-01", "1970-01-01 01:00", "1899-12-30", "2099-12-31", "1753-01-01")
        ),
        "13/05/2019|31/12/9999|13/01/2020",
        "20190501|99991231|20200113",
        "20190501|19000101|20200113",
        "13052019|01011900|13012020",
        "1578873600|0|1580515200",
        "1578873600|-1|1580515200",
        "1578873600|43831|1580515200",
        "1578873600|253402300799|1580515200",
        "1578873600|2147483647|1580515200",
        "2019|9999|2020",
        "2019|0|2020",
        "2019|1900|2020",
        "3|9999|4",
        pd.to_datetime(["2019-05-01", "1900-01-01", "2020-01-13"]),
    ],
)  # fmt: skip
def test_a_placeholder_is_named(cells):
    with pytest.raises(linkcast.InputError, match=r"line 2.*placeholder"):
        times(cells)


@given(
    st.lists(st.dates(date(1991, 1, 1), date(2026, 12, 31)), min_size=1, max_size=8),
    st.sampled_from(["%d%m%Y", "%m%d%Y", "%Y%m%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%d-%b-%y"]),
)
def test_dates_are_read_right_or_asked_about(dates, form):
    try:
        read = times([day.strftime(form) for day in dates])
    except linkcast.InputError as error:
        assert "Write dates as" in str(error)
    else:
        assert read == list(map(pd.Timestamp, dates))


def test_a_text_dated_by_its_month_is_known_at_the_months_end(write):
    links = write("source,target,time\na,b,2020-01-02\n")
    graph = linkcast.read_links(links, write("node,text,time\nb,reef,01.2020\n", "texts.csv"))
    assert [graph.snapshot(until=f"2020-01-{day}").has_text for day in (30, 31)] == [False, True]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("-10|0|+3|−2", [-10, 0, 3, -2]),
        ("1.200|0.5|15", [1.2, 0.5, 15]),
        ("1.200|15.000", [1.2, 15]),
        ("1.125|15", [1.125, 15]),
        ("1,250|0,5", [1.25, 0.5]),
        ("1.200|1.250.000|15", [1200, 1_250_000, 15]),
        ("1,200|1,250,000", [1200, 1_250_000]),
        ("1.200,5|3,25", [1200.5, 3.25]),
        ("1,200.5|3.25", [1200.5, 3.25]),
        ("1 200|1'300|2\u202f000,5", [1200, 1300, 2000.5]),
        ("１．５|2", [1.5, 2]),
        ("1,5e3|2", [1500, 2]),
    ],
)
def test_weights(cells, expected):
    assert weights(cells) == expected


@pytest.mark.parametrize(
    ("cells", "delimiter", "message"),
    [
        ("15|1.200|900", "commas", "line 2.*thousands point"),
        ("15|1.234|900", "semicolons", "line 2.*thousands point"),
        ("15|-1,200", "semicolons", "line 2.*thousands comma"),
        ("1,5|2.5|3,5", "semicolons", "line 2.*has a point"),
        ("1.5|1.2.3", "commas", "line 2.*not a number"),
        ("1|inf", "commas", "line 2.*not a number"),
    ],
)
def test_weights_in_doubt(cells, delimiter, message):
    with pytest.raises(linkcast.InputError, match=message):
        weights(cells, f"text separated by {delimiter}")
