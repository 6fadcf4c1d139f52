"""Plays N-in-a-row games in bulk.

>>> from nqueens import inarow
>>> inarow.selfplay(size=15, games=1000, seed=7).games
1000

A game depends on its settings, the seed and its number, and on nothing else, in every release.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _core
from ._arguments import MAX_UINT64, Squares
from ._run import Progress, run

__all__ = ["Games", "Outcomes", "games", "rollouts", "selfplay"]

_Rule: TypeAlias = Literal["freestyle", "exact"]
_Policy: TypeAlias = Literal["random", "block", "greedy"]
_Position: TypeAlias = Iterable[SupportsIndex] | Squares

_GAMES_AT_ONCE = 4096  # NumPy widens the moves that it takes as indices to eight bytes


@dataclass(frozen=True)
class Outcomes:
    """What became of some games.

    Attributes:
        moves: In all, without those of the position.
        lengths: The games by their number of moves, from 0 to the number of cells.
    """

    games: int
    first_wins: int
    second_wins: int
    draws: int
    moves: int
    lengths: tuple[int, ...] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Games:
    """Some games, with an entry of each array for each.

    Attributes:
        moves: A row with room for every cell: row * width + column, and -1 after the end.
        lengths: The number of moves, with those of the position.
        results: 1 if the first player won, -1 if the second did, and 0 for a draw.
        size: The board's (width, height).
    """

    moves: NDArray[np.int16]
    lengths: NDArray[np.int16]
    results: NDArray[np.int8]
    size: tuple[int, int] | None = None

    def boards(self, ply: int) -> NDArray[np.int8]:
        """The boards after so many moves, with the shape (games, height, width).

        A cell is 1 for the first player's stone, -1 for the second's, and 0 if it is free. A game
        that has ended sooner gives its last board.

        >>> games(size=3, games=1).boards(3)[0].tolist()
        [[0, 0, 1], [0, 0, 0], [-1, 1, 0]]
        """
        if self.size is None:
            raise ValueError("these games have no size; give Games its (width, height)")
        width, height = _sides(self.size)
        cells = width * height
        if self.moves.shape[1:] != (cells,):
            raise ValueError(f"the moves are not those of a board of {width} x {height}")
        moves = self.moves[:, : _arguments.whole("ply", ply)]
        _arguments.require_memory("the boards", len(moves) * cells, "take fewer games at a time")
        stones = np.resize(np.array([1, -1], np.int8), moves.shape[1])
        boards = np.empty((len(moves), cells), np.int8)
        for first in range(0, len(moves), _GAMES_AT_ONCE):
            some = moves[first : first + _GAMES_AT_ONCE]
            wider = np.zeros((len(some), cells + 1), np.int8)  # its last cell takes the moves -1
            np.put_along_axis(wider, some, stones, axis=1)
            boards[first : first + _GAMES_AT_ONCE] = wider[:, :cells]
        return boards.reshape(len(moves), height, width)


def _sides(size: int | tuple[int, int]) -> tuple[int, int]:
    if isinstance(size, Iterable) and not isinstance(size, str):
        return _arguments.pair("size", size, 1, _core.max_side)
    side = _arguments.whole("size", size, 1, _core.max_side)
    return side, side


def _squares(position: _Position, width: int) -> list[tuple[int, int]]:
    if not isinstance(position, Iterable) or isinstance(position, str | bytes):
        raise ValueError(
            f"position must be a list of moves or of pairs (row, column), not {position!r}"
        )
    moves: list[Any] = list(position)
    if any(isinstance(move, Iterable) for move in moves):
        return _arguments.squares("position", moves)
    moves = [_arguments.whole("a move of position", move, -1) for move in moves]
    while moves and moves[-1] == -1:
        moves.pop()
    if -1 in moves:
        raise ValueError("a move of position follows -1, which marks the end")
    return [divmod(move, width) for move in moves]


def _rows(positions: ArrayLike) -> NDArray[np.int16]:
    wanted = "positions must hold a row of whole numbers for each position"
    if isinstance(positions, list | tuple):
        try:
            rows = [list(row) for row in positions]
        except TypeError:
            raise ValueError(f"{wanted}; put a single one in a list") from None
        length = max(map(len, rows), default=0)
        positions = [row + [-1] * (length - len(row)) for row in rows] or np.empty((0, 0))
    try:
        given = np.asarray(positions)
    except ValueError:
        raise ValueError(wanted) from None
    if given.ndim != 2 or (given.size > 0 and given.dtype.kind not in "iu"):
        raise ValueError(f"{wanted}, not {given.dtype} of the shape {given.shape}")
    moves = np.require(given, np.int16, ["C_CONTIGUOUS", "ALIGNED"])
    if given.dtype != np.int16 and (lost := np.argwhere(moves != given)).size > 0:
        row, ply = lost[0]
        raise ValueError(
            f"row {row} of the positions is illegal: "
            f"move {ply + 1}, on cell {given[row, ply]}, is off the board"
        )
    return moves


def _match(
    size: int | tuple[int, int],
    k: int | None,
    rule: str,
    gravity: bool,
    first: str,
    second: str,
    seed: int,
    position: _Position,
) -> _core.Match:
    width, height = _sides(size)
    return _core.Match(
        width,
        height,
        None if k is None else _arguments.whole("k", k, 1),
        _arguments.word("rule", rule),
        bool(gravity),
        _arguments.word("first", first),
        _arguments.word("second", second),
        _arguments.whole("seed", seed, most=MAX_UINT64),
        _squares(position, width),
    )


def _room(games: int, sides: tuple[int, int], given: Games | None) -> Games:
    cells = sides[0] * sides[1]
    if given is None:
        size = games * (2 * cells + 3)
        _arguments.require_memory(f"{games} games", size, "take them in batches, with `start`")
        return Games(
            np.empty((games, cells), np.int16),
            np.empty(games, np.int16),
            np.empty(games, np.int8),
            sides,
        )
    # The extension would take any other array as a copy, and fill that.
    layouts = [((games, cells), np.int16), ((games,), np.int16), ((games,), np.int8)]
    if not isinstance(given, Games) or not all(
        isinstance(array, np.ndarray)
        and (array.shape, array.dtype) == layout
        and array.flags.carray
        for array, layout in zip((given.moves, given.lengths, given.results), layouts, strict=True)
    ):
        raise ValueError(
            f"out must be like a result for {games} games of {cells} cells, and writable"
        )
    object.__setattr__(given, "size", sides)  # it is overwritten like the arrays
    return given


def selfplay(
    size: int | tuple[int, int],
    games: int,
    *,
    k: int | None = None,
    rule: _Rule = "freestyle",
    gravity: bool = False,
    first: _Policy = "random",
    second: _Policy = "random",
    position: _Position = (),
    seed: int = 0,
    threads: int | None = None,
    isa: str = "auto",
    progress: Progress = False,
) -> Outcomes:
    """Plays so many games, numbered from 0, in constant memory.

    Args:
        size: The side of a square board, or (width, height); up to 32.
        games: How many.
        k: Stones in a row to win. By default the longer side, but at most 5.
        rule: Under "freestyle" k or more win, and under "exact" only k do.
        gravity: A stone falls to the lowest free cell of its column.
        first: The first player's policy. "block" stops the other's win at once, and "greedy" takes
            its own before that. Otherwise both move like "random".
        second: The other player's.
        position: Every game starts with these moves, the first player's first. They are numbers as
            games() gives them, with any -1 after the last, or pairs (row, column).
        seed: Picks the series of games.
        threads: By default, all that the process may use.
        isa: The instruction set, such as "avx2".
        progress: True shows a bar, and a function is called with the share that is done.
    """
    work = partial(
        _core.selfplay,
        _match(size, k, rule, gravity, first, second, seed, position),
        _arguments.whole("games", games, most=MAX_UINT64),
        _arguments.word("isa", isa),
        _arguments.or_zero("threads", threads),
    )
    return Outcomes(**run(work, progress, "games"))


def games(
    size: int | tuple[int, int],
    games: int,
    *,
    start: int = 0,
    out: Games | None = None,
    k: int | None = None,
    rule: _Rule = "freestyle",
    gravity: bool = False,
    first: _Policy = "random",
    second: _Policy = "random",
    position: _Position = (),
    seed: int = 0,
    threads: int | None = None,
    isa: str = "auto",
    progress: Progress = False,
) -> Games:
    """Plays so many games from the number `start` on, and returns their moves.

    >>> games(size=3, games=2).moves.shape
    (2, 9)

    `out` is an earlier result of the same shape to overwrite, which saves taking new memory. The
    other arguments are selfplay's.

    Raises:
        TooLittleMemoryError: The arrays would not fit.
    """
    match = _match(size, k, rule, gravity, first, second, seed, position)
    played = _room(_arguments.whole("games", games, most=MAX_UINT64), _sides(size), out)
    work = partial(
        _core.fill_games,
        match,
        _arguments.whole("start", start, most=MAX_UINT64),
        played.moves,
        played.lengths,
        played.results,
        _arguments.word("isa", isa),
        _arguments.or_zero("threads", threads),
    )
    run(work, progress, "games")
    return played


def rollouts(
    positions: ArrayLike,
    size: int | tuple[int, int],
    games: int,
    *,
    k: int | None = None,
    rule: _Rule = "freestyle",
    gravity: bool = False,
    first: _Policy = "random",
    second: _Policy = "random",
    seed: int = 0,
    threads: int | None = None,
    isa: str = "auto",
    progress: Progress = False,
) -> NDArray[np.int64]:
    """Plays so many games from each position, and returns a row for each of them.

    That row holds the first player's wins, the second's, and the draws. A finished position gives
    its result each time.

    >>> rollouts([[0, 3, 1, 4, 2], [0, 3, 1, 4]], size=3, games=10, first="greedy").tolist()
    [[10, 0, 0], [10, 0, 0]]

    `positions` has a row of moves for each, as games() gives them, with -1 after the last. The rows
    of a list may differ in length. Row i gets the games that games() plays from that position with
    `start=i * games` and the seed `2**64 - 1 - seed`, so they are independent of the games of this
    seed. The other arguments are selfplay's.

    Raises:
        ValueError: A position is illegal. The message names the first such row, counted from 0.
    """
    match = _match(size, k, rule, gravity, first, second, seed, ())
    rows = _rows(positions)
    _arguments.require_memory("the results", 32 * len(rows), "take fewer positions at a time")
    tallies = np.empty((len(rows), 3), np.int64)
    work = partial(
        _core.rollouts,
        match,
        rows,
        _arguments.whole("games", games, most=MAX_UINT64),
        tallies,
        _arguments.word("isa", isa),
        _arguments.or_zero("threads", threads),
    )
    run(work, progress, "games")
    return tallies
