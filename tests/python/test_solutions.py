"""Finding, listing and checking solutions."""

import pickle
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

import nqueens


def is_solution(columns):
    rows, columns = np.arange(len(columns)), np.asarray(columns)
    return np.array_equal(np.sort(columns), rows) and all(
        len(np.unique(diagonals)) == len(rows) for diagonals in (rows + columns, rows - columns)
    )


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ({}, ""),
        ({"unique": True}, "--unique"),
        ({"limit": 5}, "--limit 5"),
        ({"limit": 1000}, ""),
        ({"limit": 10**18}, ""),
        ({"place": [(3, 3)], "block": [(0, 1)], "solver": "tightest"}, "--place 3,3 --block 0,1"),
    ],
)
def test_lists_what_the_command_does(command, arguments, options):
    expected = [row["columns"] for row in command(f"nqueens list 9 {options}")]
    assert nqueens.solutions(9, **arguments).tolist() == expected


def test_shapes():
    shapes = [nqueens.solutions(n).shape for n in (0, 1, 3, 8)]
    assert shapes == [(1, 0), (1, 1), (0, 3), (92, 8)]
    assert nqueens.solutions(8, limit=0).shape == (0, 8)


def test_a_wider_type_holds_the_same():
    wide = nqueens.solutions(8, dtype=np.int32)
    assert wide.dtype == next(nqueens.iter_solutions(8, dtype="int32")).dtype == np.int32
    assert np.array_equal(wide, nqueens.solutions(8))
    with pytest.raises(ValueError, match="signed integer"):
        nqueens.solutions(8, dtype=float)


def test_reads_a_board_file(tmp_path):
    path = tmp_path / "board.csv"
    with pytest.raises(FileNotFoundError):
        nqueens.read_board(path)
    path.write_text(";X;;\n;;;\n;;;\n;;;\n")
    assert np.argwhere(~nqueens.read_board(path)).tolist() == [[0, 1]]
    path.write_text("letting n = 64\nletting init = [[0,63]]\n")
    assert np.flatnonzero(nqueens.read_board(path)[0]).tolist() == [63]
    path.write_text("..\n.?\n")
    with pytest.raises(ValueError, match="line 2"):
        nqueens.read_board(path)


def test_a_limit_spares_the_count():
    assert all(map(is_solution, nqueens.solutions(28, limit=2)))


@pytest.mark.parametrize(
    "arguments",
    [
        {"n": 24},
        {"n": 64},
        {"n": 26, "unique": True},
        {"n": 30, "place": [(0, 0)]},
        {"n": 40, "limit": 10**15},
    ],
)
def test_too_long_a_list_is_refused_up_front(arguments):
    with pytest.raises(nqueens.TooLittleMemoryError, match="give a limit"):
        nqueens.solutions(**arguments)


@pytest.mark.parametrize(
    "arguments", [{"solver": "split"}, {"limit": -1}, {"n": 65}, {"threads": -1}]
)
def test_bad_arguments_come_before_the_length(arguments):
    with pytest.raises(ValueError, match=r"must be|cannot list"):
        nqueens.solutions(**{"n": 30, **arguments})


def test_solves():
    assert is_solution(nqueens.solve(100_000))
    found = nqueens.solve(50, place=[(7, 9)], block=[(0, 0)])
    assert is_solution(found)
    assert found[7] == 9
    assert found[0] != 0
    assert nqueens.solve(3) is None
    assert nqueens.solve(6, place=[(0, 0)]) is None
    assert nqueens.solve(0).shape == (0,)
    for arguments in ({"n": 10**7 + 1}, {"n": 65, "place": [(0, 0)]}):
        with pytest.raises(ValueError, match="must be"):
            nqueens.solve(**arguments)


def test_a_solution_draws_itself_as_the_command_does():
    line = "nqueens solve 8 --place 0,0 --block 1,4 --format svg"
    drawn = nqueens.solve(8, place=[(0, 0)], block=[(1, 4)])._repr_svg_()
    assert drawn == subprocess.check_output(line.split(), text=True)
    assert ElementTree.fromstring(drawn).tag.endswith("svg")


def test_only_a_solution_draws_itself():
    found = nqueens.solutions(8, place=[(0, 0)])
    assert '"#placed"' in found[1]._repr_svg_()
    assert '"#placed"' not in found[1][::-1]._repr_svg_()
    assert found[1].astype(int)._repr_svg_() == found[1]._repr_svg_()
    assert pickle.loads(pickle.dumps(found[1]))._repr_svg_()
    for other in (found, found[:, 0], found[0][:5], found[0].astype(float), nqueens.solve(2000)):
        assert other._repr_svg_() is None
    assert type(found + 1) is np.ndarray
    assert isinstance(found.sum(), np.integer)


@pytest.mark.parametrize("solver", ["reference", "bitmask", "tightest"])
@pytest.mark.parametrize("batch", [1, 7, 92, 1000])
@pytest.mark.parametrize(
    "board",
    [
        *({"n": n} for n in (0, 1, 3, 8)),
        {"n": 10, "unique": True},
        {"n": 13, "place": [(5, 2), (0, 4)], "block": [(12, 0)]},
    ],
)
def test_the_chunks_are_the_list(board, batch, solver):
    chunks = list(nqueens.iter_solutions(**board, batch=batch, solver=solver))
    assert [row.tolist() for chunk in chunks for row in chunk] == nqueens.solutions(
        **board
    ).tolist()
    assert all(len(chunk) == batch for chunk in chunks[:-1])
    assert all(len(chunk) > 0 and chunk.dtype == np.int8 for chunk in chunks)


def test_a_stream_has_no_end_in_sight_and_shares_nothing_with_its_chunks():
    stream, rows = nqueens.iter_solutions(24, batch=50), []
    for _ in range(4):
        chunk = next(stream)
        rows += chunk.tolist()
        chunk[:] = 0
    assert rows == nqueens.solutions(24, limit=200).tolist()


@pytest.mark.parametrize("bad", [{"batch": 0}, {"batch": 2**60}, {"solver": "split"}, {"n": 65}])
def test_a_stream_refuses_before_its_first_step(bad):
    with pytest.raises(ValueError, match=r"batch|cannot list|size"):
        nqueens.iter_solutions(**{"n": 8, **bad})


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i4", "i8", "u8", "f8"])
def test_check_finds_the_solutions_among_all_placements(dtype):
    every = np.indices([7] * 6).reshape(6, -1).T.astype(dtype)  # the column 6 is off the board
    assert every[nqueens.check(every)].tolist() == nqueens.solutions(6).tolist()


def test_check_takes_any_shape_and_constraints():
    eight = nqueens.solutions(8)
    assert nqueens.check(eight[0]) is np.True_
    assert nqueens.check(eight.reshape(4, 23, 8)).shape == (4, 23)
    assert nqueens.check([]).shape == nqueens.check(eight[:0]).shape == (0,)
    assert nqueens.check(np.tile(eight, (3000, 1))).all()
    assert nqueens.check([nqueens.solve(10**5)]).tolist() == [True]
    assert not nqueens.check([[1, 3, 2**32, 2], [1, 3, -4, 2]]).any()
    assert nqueens.check(eight, place=[(0, 0)], block=[(1, 4)]).sum() == 3
    mask = ~np.eye(8, k=1, dtype=bool)
    passing = eight[nqueens.check(eight, allowed=mask)]
    assert passing.tolist() == nqueens.solutions(8, allowed=mask).tolist()
    assert len(passing) == nqueens.count(8, block=[(row, row + 1) for row in range(7)])
    with pytest.raises(ValueError, match="off a board"):
        nqueens.check(eight, place=[(0, 8)])


@pytest.mark.parametrize("bad", [8, "1302", [[0], [1, 0]], [[0.5]], [[np.nan]], [[True]], None])
def test_check_refuses_what_is_no_placement(bad):
    with pytest.raises(ValueError, match="placements"):
        nqueens.check(bad)
