"""Self-play, and its games as arrays."""

import json
from pathlib import Path

import numpy as np
import pytest

import nqueens
from nqueens import inarow

SETTINGS = [
    ({"size": 15, "seed": 7}, "--size 15 --seed 7"),
    (
        {"size": (7, 6), "k": 4, "gravity": True, "second": "block"},
        "--size 7x6 -k 4 --gravity --second block",
    ),
    (
        {"size": 6, "k": 3, "rule": "exact", "first": "greedy", "position": [(1, 2)]},
        "--size 6 -k 3 --rule exact --first greedy --from 1,2",
    ),
]


@pytest.mark.parametrize(("settings", "options"), SETTINGS)
def test_plays_the_games_of_the_command(command, settings, options):
    (expected,) = command(f"inarow selfplay {options} --games 300 --record games.jsonl")
    outcomes = inarow.selfplay(games=300, **settings)
    for key in ("games", "first_wins", "second_wins", "draws", "moves"):
        assert getattr(outcomes, key) == int(expected[key])

    batch = inarow.games(games=300, **settings)
    width = np.atleast_1d(settings["size"])[0]
    for line, moves, length, result in zip(
        Path("games.jsonl").read_text().splitlines(),
        batch.moves,
        batch.lengths,
        batch.results,
        strict=True,
    ):
        record = json.loads(line)
        assert [list(divmod(move, width)) for move in moves[:length]] == record["cells"]
        assert (moves[length:] == -1).all()
        assert result == {"first": 1, "second": -1, "draw": 0}[record["result"]]
    assert tuple(np.bincount(batch.lengths, minlength=len(outcomes.lengths))) == outcomes.lengths


def test_batches_fit_together():
    whole, end = inarow.games(5, 1000), inarow.games(5, 333, start=667)
    assert np.array_equal(whole.moves[667:], end.moves)
    assert (end.moves.dtype, end.lengths.dtype, end.results.dtype) == (np.int16, np.int16, np.int8)
    assert inarow.games(5, 0).moves.shape == (0, 25)
    assert inarow.games(5, 1, start=2**64 - 1, seed=2**64 - 1).lengths[0] >= 9


def test_an_earlier_batch_can_be_overwritten():
    batch = inarow.games(5, 10)
    assert inarow.games(5, 10, start=10, out=batch) is batch
    assert np.array_equal(batch.moves, inarow.games(5, 20).moves[10:])
    moves, lengths, results = batch.moves, batch.lengths, batch.results
    for wrong in (
        moves.astype(int),
        moves[::-1],
        moves[:9],
        np.broadcast_to(moves, moves.shape),
        None,
    ):
        with pytest.raises(ValueError, match="out must be"):
            inarow.games(5, 10, out=inarow.Games(wrong, lengths, results))


def test_a_position_may_be_a_row_of_moves():
    expected = inarow.games((5, 4), 9, position=[(1, 2), (3, 4)]).moves
    for moves in ([7, 19], expected[0, :2], np.array([7, 19, -1, -1], np.int16)):
        assert np.array_equal(inarow.games((5, 4), 9, position=moves).moves, expected)


@pytest.mark.parametrize("ply", [0, 1, 8, 20, 99])
def test_boards_hold_the_moves_so_far(ply):
    batch = inarow.games((5, 4), 5000, k=3)
    expected = np.zeros((5000, 4, 5), np.int8)
    for board, moves, length in zip(expected, batch.moves, batch.lengths, strict=True):
        for turn, move in enumerate(moves[: min(ply, length)]):
            board[divmod(move, 5)] = (-1) ** turn
    boards = batch.boards(ply)
    assert boards.dtype == np.int8
    assert np.array_equal(boards, expected)


def test_boards_follow_the_size():
    batch = inarow.games((5, 4), 3)
    assert inarow.games((4, 5), 3, out=batch).boards(1).shape == (3, 5, 4)
    assert inarow.games((4, 5), 0).boards(1).shape == (0, 5, 4)
    with pytest.raises(ValueError, match="ply"):
        batch.boards(-1)
    with pytest.raises(ValueError, match="no size"):
        inarow.Games(batch.moves, batch.lengths, batch.results).boards(1)


def test_too_many_games_are_refused_up_front():
    with pytest.raises(nqueens.TooLittleMemoryError, match="in batches"):
        inarow.games(15, 10**12)


@pytest.mark.parametrize("play", [inarow.selfplay, inarow.games])
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"size": 0}, "size"),
        ({"size": (3, 33)}, "size"),
        ({"size": "7x6"}, "size"),
        ({"games": -1}, "games"),
        ({"games": 1e6}, "games"),
        ({"k": 40}, "k must be"),
        ({"rule": "renju"}, "renju"),
        ({"first": "clever"}, "unknown policy"),
        ({"seed": -1}, "seed"),
        ({"position": [(0, 0), (0, 0)]}, "0,0"),
        ({"position": [4, 4]}, "1,1"),
        ({"position": [9]}, "off the board"),
        ({"position": [0, -1, 1]}, "follows -1"),
        ({"position": [0.5]}, "whole number"),
        ({"position": "0 1"}, "list of moves"),
        ({"isa": "mmx"}, "instruction set"),
    ],
)
def test_a_bad_argument_is_a_value_error(play, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        play(**{"size": 3, "games": 1, **arguments})
