import numpy as np
import pandas as pd
import pytest
import xarray
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal

from conjucheck.claims import tables
from conjucheck.claims.draws import Trace
from conjucheck.errors import InputError

CLEAN = "chain,draw,w[0],w[1]\n0,0,1.5,-2.25\n0,1,0.125,4\n1,0,5.5,6e-07\n1,1,-7.5,8.5\n"
W = [[[1.5, -2.25], [0.125, 4]], [[5.5, 6e-7], [-7.5, 8.5]]]
STAN = """\
# method = sample (Default)
#     num_warmup = 3
#     save_warmup = true
#     thin = 2
lp__,divergent__,S.1.1,S.2.1,S.1.2,S.2.2,tau
-1,1,9,9,9,9,9
-1,1,9,9,9,9,9
# Adaptation terminated
# 0.5, 0.25
-1,0,11,21,12,22,0.5
-1,1,111,121,112,122,inf

#  Elapsed Time: 0.01 seconds (Warm-up)
"""


@pytest.fixture
def read(tmp_path):
    def trace(content):
        path = tmp_path / "draws.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Trace.of(path)

    return trace


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        f"# {CLEAN}",
        CLEAN.replace("w[0],w[1]", "w[größe],w[été]").encode("cp1252"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", "   ").replace("-2", "−2"),
        CLEAN.replace(",", ", ").replace("\n", ",\n").encode("utf-8-sig"),
        f"Tirages, été,,\n\n{CLEAN},,,\n\n".encode("cp1252"),
        CLEAN.replace("chain,draw,w[0],w[1]", '".CHAIN",".iteration","w[1]","w[2]"'),
        CLEAN.replace("w[0],w[1]", "w_0,w_1"),
        CLEAN.replace("w[0],w[1]", "w.1.,w.2."),
        CLEAN.replace("w[0],w[1]", "w[slope],w[bias]"),
        CLEAN.replace("w[0],w[1]", "\"('posterior', 'w[0]', 0)\",\"('posterior', 'w[1]', 1)\""),
        ",w[1],Chain,w[0]\n0,-2.25,a,1.5\n1,6e-7,b,5.5\n2,4,a,0.125\n3,8.5,b,-7.5\n",
        'chain w[1] w[2]\n"1" 1 1.5 -2.25\n"2" 1 0.125 4\n"3" 2 5.5 6e-7\n"4" 2 -7.5 8.5\n',
    ],
)
def test_files_as_people_save_them(read, content):
    assert_array_equal(read(content).array("w", None), W)


@pytest.mark.parametrize("text", [STAN, STAN.replace("# Adaptation terminated\n", "")])
def test_cmdstan_is_column_major_and_its_warm_up_is_dropped(read, text):
    trace = read(text)
    assert_array_equal(trace.array("S", None), [[[[11, 12], [21, 22]], [[111, 112], [121, 122]]]])
    assert_array_equal(trace.array("tau", None), [[0.5, np.inf]])
    assert trace.divergences == 1


def test_numbered_columns_are_scalars_too_and_unused_text_does_no_harm(read):
    trace = read("b_1,b_2,note\n1,2,good\n3,4,\n")
    assert_array_equal(trace.array("b_2", None), [[2, 4]])
    assert_array_equal(trace.array("b", None), [[[1, 2], [3, 4]]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no rows"),
        (b"PK\x03\x04\0\0", "not a text file"),
        ("# draws\n1,2\n3,4\n", "line 2 holds numbers where the names"),
        ("w\n0,5\n0,25\n0,75\n", "line 1 names 1 of the 2 cells.*decimal commas"),
        (CLEAN.replace("0.125", "oops"), r"line 3, column 'w\[0\]': 'oops' is not a number"),
        (CLEAN.replace("0.125", ""), r"line 3, column 'w\[0\]': the cell is empty"),
        ("w\n1\n#N/A\n2\n", "line 3, column 'w': '#N/A' is not a number"),
        ('w,v\n"1,234",1\n"5,678",2\n', "line 2, column 'w': the comma in '1,234' may mark"),
        (CLEAN[:-5], "line 5 has 3 of the header's 4 cells.*cut short"),
        (STAN[: STAN.index("nf\n")], "line 11 has no line end"),
        (CLEAN.replace("1,1,-7.5,8.5\n", ""), "line 4: chain 1 ends after 1 of the 2 draws"),
        (CLEAN.replace("1,1,", "1,0,"), "line 5 has the same chain and draw as .*line 4"),
        (CLEAN.replace("chain", "run"), "a column named 'chain'"),
        (CLEAN.replace("draw", ".chain"), "'.chain' is a duplicate of 'chain'"),
        (CLEAN.replace("w[1]", "w[2]"), "line 1: .* index 1 is missing and 2 is there"),
        (CLEAN.replace("w[1]", "w[0]"), r"'w\[0\]' is a duplicate \(columns 3 and 4\)"),
        (CLEAN.replace("w[0]", "w"), r"'w' and 'w\[1\]' cannot belong to one variable"),
        ("w.1.1,w.2.1,w.1.2\n1,2,3\n", r"the entry \[2,2\] is missing"),
        ("w,divergent__\n1,0\n2,x\n", "line 3, column 'divergent__': 'x'"),
        ("draw,w_dim_0,w\n0,0,1\n0,1,2\n1,0,3\n", "lack a row for an entry of w"),
        ("draw,v_dim_0,w\n0,0,1\n0,1,2\n", "line 3 gives another value"),
    ],
)
def test_a_fault_is_named_with_its_place(read, content, message):
    with pytest.raises(InputError, match=f"draws.csv.*{message}"):
        read(content).array("w", None)


def test_a_file_past_the_limit_is_not_read(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(tables.MOST_BYTES + 1)
    with pytest.raises(InputError, match="limit for a text file is 256 MB"):
        Trace.of(path)


def test_xarrays_long_table():
    w, v = np.arange(72.0).reshape(2, 3, 12), np.arange(12.0).reshape(2, 3, 2)
    data = {"w": (("chain", "draw", "w_dim_0"), w), "v": (("chain", "draw", "v_dim_0"), v)}
    trace = Trace.of(xarray.Dataset(data).to_dataframe().sample(frac=1, random_state=0))
    assert_array_equal(trace.array("w", None), w)
    assert_array_equal(trace.array("v", None), v)


def test_a_frames_fault_is_named_by_its_row():
    with pytest.raises(InputError, match=r"draws.iloc\[1\], column 'w': 'x' is not a number"):
        Trace.of(pd.DataFrame({"w": [1.0, "x"]})).array("w", None)


@seed(2027)
@settings(deadline=None, max_examples=40, database=None)
@given(
    values=arrays(
        float,
        st.tuples(st.integers(1, 11), st.integers(2, 11), st.integers(2, 11), st.integers(1, 2)),
        elements=st.floats(-1e9, 1e9),
    ),
    spelling=st.sampled_from(["w[{},{}]", "w[{}][{}]", "w.{}.{}", "w_{}_{}"]),
    base=st.integers(0, 1),
    marks=st.sampled_from([",.", "\t.", ";.", ";,", " ."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    shuffle=st.integers(0, 1000),
)
def test_a_shuffled_table_gives_back_its_draws(
    tmp_path_factory, values, spelling, base, marks, encoding, shuffle
):
    chain, draw = np.indices(values.shape[:2]).reshape(2, -1) + base
    columns = {
        spelling.format(i + base, j + base): values[:, :, i, j].ravel()
        for i, j in np.ndindex(values.shape[2:])
    }
    frame = pd.DataFrame({"chain": chain, "draw": draw, **columns})
    for axis in (0, 1):
        frame = frame.sample(frac=1, axis=axis, random_state=shuffle)
    path = tmp_path_factory.getbasetemp() / "shuffled.csv"
    frame.to_csv(path, sep=marks[0], decimal=marks[1], encoding=encoding, float_format="%.17e")
    assert_array_equal(Trace.of(path).array("w", None), values)
    assert_array_equal(Trace.of(frame).array("w", None), values)
