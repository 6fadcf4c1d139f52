"""Counts and estimates."""

import math
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import nqueens

SHIPPED = Path(__file__).parents[2] / "results/ledgers/q24.ledger"


def test_counts_are_ints():
    counts = [nqueens.count(n) for n in range(13)]
    assert counts == [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200]
    assert {type(count) for count in counts} == {int}


@pytest.mark.parametrize(
    "solver", ["auto", "reference", "first-row", "bitmask", "vector", "split", "tightest"]
)
def test_each_solver_takes_constraints(solver):
    assert nqueens.count(8, place=[(0, 0)], block=[(1, 4)], solver=solver, threads=2) == 3


def test_classes_and_columns():
    assert (nqueens.count(8, unique=True), nqueens.count(12, unique=True)) == (12, 1787)
    assert nqueens.count_by_column(6, block=[(0, 1)]) == [0, 0, 1, 1, 1, 0]


def test_a_mask_blocks_the_squares_that_are_false():
    mask = np.ones((8, 8), bool)
    assert nqueens.count(8, allowed=mask, unique=True, device="cpu") == 12
    mask[0, 1] = False
    assert nqueens.count_by_column(8, allowed=mask) == [4, 0, 16, 18, 18, 16, 8, 4]
    assert nqueens.count(8, allowed=mask.astype(int).tolist(), block=[(0, 0)]) == 80
    assert nqueens.solve(8, allowed=mask, place=[(0, 1)]) is None


def test_a_time_limit_raises_only_if_the_count_is_not_done():
    assert nqueens.count(8, time_limit=3600) == nqueens.count(8, time_limit=math.inf) == 92
    shares = []
    with pytest.raises(TimeoutError, match="resumes"):
        nqueens.count(24, ledger="q", time_limit=0.3, progress=shares.append)
    assert max(shares) < 1
    with pytest.raises(TimeoutError):
        nqueens.count_shard(24, (0, 2), "q", time_limit=0.1)


def test_takes_what_numpy_and_generators_give():
    assert (
        nqueens.count(np.int8(8), place=np.array([[0, 0]]), block=zip([1], [4], strict=True)) == 3
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"n": -1}, "n must be at least 0"),
        ({"n": 8.0}, "whole number"),
        ({"n": "8"}, "whole number"),
        ({"n": 2**70}, "at most"),
        ({"n": 33}, "up to N = 32"),
        ({"place": (0, 0)}, "pair"),
        ({"place": None}, "list of pairs"),
        ({"block": [(0, 8)]}, "off a board"),
        ({"block": [(0, -1)]}, "at least 0"),
        ({"solver": "best"}, "unknown solver"),
        ({"solver": "\udc80"}, "must be a name"),
        ({"isa": None}, "must be a name"),
        ({"threads": 5000}, "threads"),
        ({"plan": 9}, "no solver has a plan"),
        ({"unique": True, "place": [(0, 0)]}, "open board"),
        ({"allowed": np.ones((8, 7), bool)}, r"shape \(8, 8\)"),
        ({"allowed": np.full((8, 8), 2)}, "True and False"),
        ({"allowed": [["x"] * 8] * 8}, "True and False"),
        ({"time_limit": 0}, "above zero"),
        ({"time_limit": math.nan}, "above zero"),
        ({"time_limit": "1h"}, "number of seconds"),
        ({"device": "gpu:0,999"}, "needs a GPU|no GPU 999"),
        ({"device": "all:999"}, "needs a GPU|no GPU 999"),
        ({"device": "tpu"}, "unknown device"),
        ({"ledger": 3}, "path"),
        ({"ledger": "a\0b"}, "path"),
    ],
)
def test_a_bad_argument_is_a_value_error(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        nqueens.count(**{"n": 8, **arguments})


def test_too_little_memory_is_both_kinds_of_error():
    with pytest.raises(MemoryError, match="too little memory") as caught:
        nqueens.count(20, memory=1)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), ValueError)


def test_an_estimate_has_the_keys_of_the_command(command):
    estimate = nqueens.estimate(16, seconds=0.05, threads=3)
    (row,) = command("nqueens estimate 16 --seconds 0.05 -t 3")
    assert set(vars(estimate)) <= set(row)
    for key in ("solver", "threads", "units_total", "memory_bytes"):
        assert getattr(estimate, key) == row[key]
    assert abs(math.log(estimate.count_estimate / 14772512)) < 1
    assert 0 < estimate.wall_seconds < estimate.core_seconds <= estimate.core_seconds_high
    for seconds in (0, math.nan, "5"):
        with pytest.raises(ValueError, match=r"sec|time"):
            nqueens.estimate(8, seconds=seconds)


def test_shards_add_up(command):
    files = [Path("a \udcff.ledger"), "b.ledger"]
    nqueens.count_shard(12, (0, 2), files[0])
    assert nqueens.merge(files[0]) is None
    command("nqueens count 12 --shard 1/2 --ledger b.ledger")
    assert nqueens.merge(iter(files), output="all.ledger") == 14200
    assert nqueens.count(12, ledger="all.ledger", unique=True) == 1787

    status = nqueens.status(files)
    assert (status.n, status.count, status.objection) == (12, 14200, None)
    assert [(row.file, row.shard) for row in status.ledgers] == [
        (str(files[0]), (0, 2)),
        ("b.ledger", (1, 2)),
    ]
    assert sum(row.units_done for row in status.ledgers) == status.units_done == status.units_total


def test_a_whole_ledger_needs_no_counting():
    shutil.copy(SHIPPED, "q24.ledger")
    assert nqueens.count(24, ledger="q24.ledger") == 227514171973736


def test_bad_files():
    Path("junk").write_text("junk\n")
    nqueens.count(8, ledger="eight")
    with pytest.raises(ValueError, match="not a ledger"):
        nqueens.count(8, ledger="junk")
    with pytest.raises(ValueError, match="eight"):
        nqueens.count(9, ledger="eight")
    with pytest.raises(FileNotFoundError, match="no/q"):
        nqueens.count(8, ledger="no/q")
    with pytest.raises(FileNotFoundError, match="\udcff"):
        nqueens.status("\udcff")
    with pytest.raises(ValueError, match="no ledger"):
        nqueens.merge([])
    assert Path("junk").read_text() == "junk\n"
