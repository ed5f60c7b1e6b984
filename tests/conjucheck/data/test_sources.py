import datetime
import gzip
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import example, given, seed
from hypothesis import strategies as st

from conjucheck.data import columns, reader, sources, text, workbook
from conjucheck.data.sources import open_source
from conjucheck.errors import InputError

CLEAN = "größe,y,kind\n1.5,-2.25,été\n0.125,NA,c\n5.5,6e-07,b\n-7.5,8.5,été\n"
VALUES = {"größe": [1.5, 5.5, -7.5], "y": [-2.25, 6e-7, 8.5], "kind": ["été", "b", "été"]}
CELLS = [["größe", "y", "kind"], [1.5, -2.25, "été"], [0.125, None, "c"], [5.5, 6e-7, "b"]]
CELLS.append([-7.5, 8.5, "été"])


@pytest.fixture
def save(tmp_path):
    def path(content, name="data.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return path


@pytest.fixture
def sheet(tmp_path):
    def path(rows, cover=False):
        book = openpyxl.Workbook()
        if cover:
            book.active.append(["About these data"])
        page = book.create_sheet("Data")
        for row in rows:
            page.append(row)
        book.save(tmp_path / "data.xlsx")
        return tmp_path / "data.xlsx"

    return path


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 200)
    monkeypatch.setattr(reader, "_BATCH_CELLS", 160)
    monkeypatch.setattr(sources, "KEPT_BYTES", 0)


def read(data, names=None, **kinds):
    source = open_source(data)
    return pd.concat(source.select(names or source.columns, **kinds))


def values(data, names=None, **kinds):
    return read(data, names, **kinds).to_dict("list")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", ";").replace(".", ",").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", " \t ").replace("-2", "−2"),
        CLEAN.replace(",", "  ").replace(".", ","),
        CLEAN.replace(",", " , ").replace("\n", ",\n"),
        CLEAN.replace("b\n", "b,,\n# aside\n,,\n\n"),
        CLEAN.replace(",b", ', "b"').replace("NA", "?"),
        "# " + CLEAN.replace(",", " "),
        "Sizes of things in the field\nthree words here\n" + CLEAN.replace(",", "   "),
        f"Sizes, weights, kinds\n{CLEAN}",
        f"Survey,,\nMade by:,me,today\n\n{CLEAN}",
        "".join(f"{i or ''},{line}" for i, line in enumerate(CLEAN.splitlines(True))),
        "".join(f"|{line.replace(',', '|')}|\n" for line in CLEAN.splitlines()).replace(
            "kind|", "kind|\n|---|---|---|"
        ),
    ],
)
def test_text_as_people_save_it(save, content):
    assert values(save(content)) == VALUES


@pytest.mark.parametrize("cover", [False, True])
def test_a_workbook_with_titles_gaps_and_an_index(sheet, cover):
    rows = [[None, i or None, *row] for i, row in enumerate(CELLS)]
    frame = read(sheet([[], [None, "Survey"], [], *rows[:3], [], *rows[3:]], cover))
    assert frame.to_dict("list") == VALUES
    assert frame.index.tolist() == [5, 8, 9]


def test_every_other_source_gives_the_same(save, tmp_path):
    plain = {name: list(cells) for name, *cells in zip(*CELLS, strict=True)}
    frame = pd.DataFrame(plain, index=[7, 3, 3, 1])
    frame.to_parquet(tmp_path / "data.parquet")
    packed = save(gzip.compress(CLEAN.encode()), "data.csv.gz")
    for data in (plain, frame, frame.convert_dtypes(), frame.astype(object), pl.DataFrame(plain)):
        assert values(data) == VALUES
    assert values(tmp_path / "data.parquet") == values(packed) == VALUES


def test_only_the_selected_columns_drop_rows(save):
    path = save(f"# title\n{CLEAN}")
    source = open_source(path)
    selection = source.select(["kind", "y"])
    assert (selection.rows, selection.dropped) == (3, 1)
    assert selection.first_dropped == [source.place(4)] == [f"{path}, line 4"]
    for _ in range(2):
        (frame,) = selection
        assert frame.index.tolist() == [3, 5, 6]
        assert frame["kind"].cat.categories.tolist() == ["b", "été"]
        frame["y"] = 0
    assert source.select(["größe"]).rows == source.select([]).rows == 4


@pytest.mark.parametrize(
    ("cells", "forced", "levels"),
    [
        ("10 9 4.0 4 NA", True, ["4", "9", "10"]),
        ("1 2 3+", True, ["1", "2", "3+"]),
        ("None Low - NA Low", False, ["-", "Low", "None"]),
        ("a b c d e 911", False, ["911", "a", "b", "c", "d", "e"]),
        ("#f00 red #0f0 blue", False, ["#0f0", "#f00", "blue", "red"]),
        ("#f00 #00f #0f0", False, ["#00f", "#0f0", "#f00"]),
        ("2020-01-02 2020-01-01", True, ["2020-01-01", "2020-01-02"]),
    ],
)
def test_labels(save, cells, forced, levels):
    path = save("g,y\n" + "".join(f"{cell},1\n" for cell in cells.split()))
    assert read(path, categorical=["g"] * forced)["g"].cat.categories.tolist() == levels


def test_a_frame_keeps_its_order_of_categories():
    cells, order = ["high", "low", None], ["low", "unused", "high"]
    for frame in (
        pd.DataFrame({"g": pd.Categorical(cells, order)}),
        pl.DataFrame({"g": pl.Series(cells, dtype=pl.Enum(order))}),
    ):
        assert read(frame)["g"].cat.categories.tolist() == ["low", "high"]
    assert len(read({"g": pd.cut([1, 2, 3], 2)})["g"].cat.categories) == 2
    assert values({"g": [2.0, np.nan, 10]}, categorical=["g"]) == {"g": ["2", "10"]}


def test_booleans_and_other_types_of_number(save):
    assert values(save("b,y\nTRUE,1\nfalse,None\nFalse,2\n")) == {"b": [1, 0], "y": [1, 2]}
    data = {"b": [True], "d": [Decimal("0.1")], "i": [2**62 + 1], "f": np.float32([0.1])}
    expected = {"b": [1], "d": [0.1], "i": [2.0**62], "f": [float(np.float32(0.1))]}
    assert values(data) == values(pl.DataFrame(data)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,g\noops,a\n1,b\n2,c\n", "line 2, column 'x': 'oops' is not a number"),
        ("x\n1\nn.d.\nn.d.\n", "line 3, column 'x': 'n.d.' is not"),
        ("x,y\nmm,kg\n1,2\n3,4\n", "line 2, column 'x': 'mm' is not"),
        ("x\n1\nTRUE\n", "line 3, column 'x': 'TRUE' is not"),
        ("x,y\n1,2\n-Inf,3\n", "line 3, column 'x': '-Inf' is not a finite"),
        ("x,y\n1e999,2\n1,3\n", "line 2, column 'x': '1e999' is not a finite"),
        ("x,y\n12%,1\n$5,2\n", "line 2, column 'x': '12%' is not"),
        ("x;y\n1,234;1\n5,678;2\n", "line 2, column 'x': the comma in '1,234' may mark"),
        ("x;y\n1.234;1,5\n56;2,5\n", "line 2, column 'x': the point in '1.234' may mark"),
        ("x,y\n01.02.2020,1\n02.02.2020,2\n", "line 2, column 'x': '01.02.2020' is a date"),
        ("g,y\na,1\nb,2\nTotal,3\n", "line 4 looks like a row of totals"),
        ("x,y\n1,2\n3,4\n5,6,7\n8,9\n", "line 4 has 3 of the header's 2 cells"),
        ("x,y\n1,2\n3,4\n5", "line 4 has 1 of .* cut short"),
        ('x,g\n1,a\n2,"b\n3,c\n', "line 3: .* quote left open"),
        ("1,a\n2,b\n", "line 1 holds numbers where the names"),
        ("x,x\n1,2\n", "2 columns named 'x'"),
        ("x,y\n1,NA\n2,NA\n", "no rows to use: column 'y' is empty"),
        ("x,y\n", "has no rows"),
        ("", "The file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (b"PK\x03\x04\0\0", "Cannot read"),
        (b"PAR1\0\0", "Cannot read"),
    ],
)
def test_a_fault_is_named_with_its_place(save, content, message):
    with pytest.raises(InputError, match=message):
        read(save(content, "data"))


def test_faults_of_other_sources(tmp_path, sheet):
    for data, message in [
        (tmp_path, "a folder"),
        (tmp_path / "absent.csv", "no such file"),
        (sheet([*CELLS, ["Total", 9]]), "row 6 looks like a row of totals"),
        ({"x": [1, "oops", 2]}, r"row 1 \(counting from 0\), column 'x': 'oops'"),
        ({"x": [1, np.inf]}, "'inf' is not a finite"),
        ({"x": pd.date_range("2020", periods=2)}, "is a date"),
        ({"x": pd.to_timedelta([1, 2], "D")}, "is a date or a time"),
        (pl.DataFrame({"x": [datetime.date(2020, 1, 1)]}), "is a date"),
        (pl.DataFrame({"x": [[1, 2]]}), "not one value to a row"),
        ({"x": [1], "y": [1, 2]}, "of one length"),
        ({"x": []}, "has no rows"),
        (np.eye(2), "not ndarray"),
    ]:
        with pytest.raises(InputError, match=message):
            read(data)
    with pytest.raises(InputError, match="Did you mean 'weight'"):
        read({"weight": [1]}, ["Wieght"])
    with pytest.raises(InputError, match="'a' is not a number"):
        read({"y": pd.Categorical(["a"])}, numeric=["y"])


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        (sources, "MOST_COLUMNS"),
        (sources, "MOST_BYTES"),
        (columns, "MOST_LEVELS"),
        (workbook, "MOST_UNPACKED_BYTES"),
        (workbook, "MOST_CELLS"),
    ],
)
def test_limits(sheet, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(InputError, match="limit"):
        read(sheet(CELLS))


@pytest.mark.usefixtures("small_chunks")
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_chunks_carry_the_levels_of_the_whole_file(tmp_path, suffix):
    frame = pd.DataFrame({"x": np.arange(300.0), "g": ['z,"\n\n# z'] * 298 + ["a", "gone"]})
    frame.loc[299, "x"] = np.nan
    path = tmp_path / f"data.{suffix}"
    getattr(frame, f"to_{suffix}")(path, index=False)
    chunks = list(open_source(path).select(["x", "g"]))
    assert max(map(len, chunks)) <= 40
    assert {tuple(chunk["g"].cat.categories) for chunk in chunks} == {("a", frame["g"][0])}
    assert pd.concat(chunks).to_dict("list") == frame[:-1].to_dict("list")


@pytest.mark.usefixtures("small_chunks")
def test_what_first_appears_far_down(save):
    start = "x;g\n" + "1;a\n" * 600
    assert read(save(f"{start}\n2,5;é\n".encode("cp1252"))).loc[603].tolist() == [2.5, "é"]
    with pytest.raises(InputError, match="line 602, column 'x': 'oops'"):
        read(save(f"{start}oops;a\n"))
    selection = open_source(save(start)).select(["x"])
    save(start + "2;a\n")
    with pytest.raises(InputError, match="changed while"):
        list(selection)


@pytest.mark.parametrize(
    ("name", "rows", "dropped", "first"),
    [
        ("Advertising.csv", 200, 0, {"TV": 230.1}),
        ("Auto.csv", 392, 5, {"horsepower": 130}),
        ("Howell1.csv", 544, 0, {"weight": 47.8256065}),
        ("golf.txt", 19, 0, {"n": 1443}),
        ("penguins.csv", 333, 11, {"sex": "male"}),
    ],
)
def test_published_files(shared_data, name, rows, dropped, first):
    source = open_source(shared_data / "real" / name)
    selection = source.select(source.columns)
    assert (selection.rows, selection.dropped) == (rows, dropped)
    assert next(iter(selection)).iloc[0][list(first)].to_dict() == first


@example(rows=[(0.0, np.nan, "f;g"), (0.0, np.nan, "a")], marks=",.", encoding="utf-8", index=False)
@seed(2028)
@given(
    rows=st.lists(
        st.tuples(
            st.floats(allow_nan=False, allow_infinity=False),
            st.floats(-1e6, 1e6) | st.just(np.nan),
            st.sampled_from(["a", "b c", "d,e", "f;g", 'h"i', "é€", "o'k"]),
        ),
        max_size=30,
    ),
    marks=st.sampled_from([",.", "\t.", "\t,", ";.", ";,", " .", "|."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    index=st.booleans(),
)
def test_a_saved_table_comes_back_exactly(tmp_path_factory, rows, marks, encoding, index):
    frame = pd.DataFrame([(0.1, 0.2, "a"), *rows], columns=["x", "ÿ", "g"])
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    frame.to_csv(path, sep=marks[0], decimal=marks[1], encoding=encoding, index=index, na_rep="NA")
    assert values(path) == frame.dropna().to_dict("list")
