"""Rollouts from many positions."""

import re
from pathlib import Path

import numpy as np
import pytest

from nqueens import inarow

CONNECT_FOUR = {"size": (7, 6), "k": 4, "gravity": True}


@pytest.mark.parametrize(
    "match",
    [
        CONNECT_FOUR,
        {**CONNECT_FOUR, "rule": "exact", "second": "block"},
        {"size": (5, 4), "k": 4},
        {"size": 6, "k": 4, "first": "greedy"},
    ],
)
def test_each_row_gets_its_own_games(match):
    batch = inarow.games(games=40, **match)
    positions = batch.moves[:, :12]
    tallies = inarow.rollouts(positions, games=70, seed=5, **match)
    assert (tallies.shape, tallies.dtype) == ((40, 3), np.int64)
    for row, position in enumerate(positions):
        if batch.lengths[row] <= 12:
            results = [batch.results[row]] * 70
        else:
            seed = 2**64 - 1 - 5
            played = inarow.games(games=70, start=70 * row, position=position, seed=seed, **match)
            results = list(played.results)
        assert list(tallies[row]) == [results.count(result) for result in (1, -1, 0)]
    other = inarow.rollouts(positions, games=70, seed=5, threads=3, isa="scalar", **match)
    assert np.array_equal(other, tallies)


def test_they_do_not_repeat_the_games_that_made_the_positions():
    batch = inarow.games(size=3, games=2000)
    tallies = inarow.rollouts(batch.moves[:, :1], size=3, games=1)
    assert np.mean(tallies[:, 0] - tallies[:, 1] == batch.results) < 0.55


def test_progress_goes_from_none_to_all():
    shares = []
    inarow.rollouts([[4]], 3, 100, progress=shares.append)
    assert (shares[0], shares[-1]) == (0, 1)


def test_positions_come_in_many_forms():
    rows = np.array([[4, 0, 8], [2, -1, -1], [-1, -1, -1]], np.int16)
    expected = inarow.rollouts(rows, 3, 50)
    frozen = np.broadcast_to(rows, rows.shape)
    forms = [rows.astype(int), rows.astype(">i2"), np.asfortranarray(rows), frozen, list(rows)]
    for form in [*forms, [[4, 0, 8], (2,), []]]:
        assert np.array_equal(inarow.rollouts(form, 3, 50), expected)
    assert inarow.rollouts([], 3, 50).shape == (0, 3)
    assert inarow.rollouts([[]], 3, 50).sum() == 50
    assert inarow.rollouts(rows, 3, 0).tolist() == [[0, 0, 0]] * 3


@pytest.mark.parametrize(
    ("positions", "cause"),
    [
        ([[0], [1, 1]], "row 1 .* already taken"),
        ([[0], [1], [2**16 + 4]], "row 2 .* cell 65540, is off the board"),
        (np.array([[0, 2**64 - 1]], np.uint64), "row 0 .* off the board"),
        ([0, 1], "single one in a list"),
        (np.array([0, 1]), "a row of whole numbers"),
        ([[0.5]], "whole numbers"),
        ([[(0, 1)], []], "whole numbers"),
        (None, "whole numbers"),
    ],
)
def test_bad_positions_are_a_value_error(positions, cause):
    with pytest.raises(ValueError, match=cause):
        inarow.rollouts(positions, 3, 1)


def test_the_player_of_the_manual_beats_greedy(python):
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    (code,) = re.findall(r"```python\n((?:(?!```).)*def best_move.*?)```", manual, re.DOTALL)
    printed = python(code)
    assert [printed] == re.findall(r"print.*# (.*)", code)
    assert int(printed.split()[0]) >= 18
