"""Plays N-in-a-row games in bulk.

>>> from nqueens import inarow
>>> inarow.selfplay(size=15, games=1000, seed=7).games
1000

A game depends on its settings, the seed and its number, and on nothing else, in every release.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _core
from ._arguments import MAX_UINT64, Squares
from ._run import run

__all__ = ["Games", "Outcomes", "games", "selfplay"]

_Rule: TypeAlias = Literal["freestyle", "exact"]
_Policy: TypeAlias = Literal["random", "block", "greedy"]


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
    """

    moves: NDArray[np.int16]
    lengths: NDArray[np.int16]
    results: NDArray[np.int8]


def _sides(size: int | tuple[int, int]) -> tuple[int, int]:
    if isinstance(size, Iterable) and not isinstance(size, str):
        return _arguments.pair("size", size, 1, _core.max_side)
    side = _arguments.whole("size", size, 1, _core.max_side)
    return side, side


def _match(
    size: int | tuple[int, int],
    k: int | None,
    rule: str,
    gravity: bool,
    first: str,
    second: str,
    seed: int,
    position: Squares,
) -> _core.Match:
    return _core.Match(
        *_sides(size),
        None if k is None else _arguments.whole("k", k, 1),
        _arguments.word("rule", rule),
        bool(gravity),
        _arguments.word("first", first),
        _arguments.word("second", second),
        _arguments.whole("seed", seed, most=MAX_UINT64),
        _arguments.squares("position", position),
    )


def _room(games: int, cells: int, given: Games | None) -> Games:
    if given is None:
        size = games * (2 * cells + 3)
        _arguments.require_memory(f"{games} games", size, "take them in batches, with `start`")
        return Games(
            np.empty((games, cells), np.int16), np.empty(games, np.int16), np.empty(games, np.int8)
        )
    # The extension would take any other array as a copy, and fill that.
    layouts = [((games, cells), np.int16), ((games,), np.int16), ((games,), np.int8)]
    if not isinstance(given, Games) or not all(
        isinstance(array, np.ndarray)
        and (array.shape, array.dtype) == layout
        and array.flags.carray
        for array, layout in zip(vars(given).values(), layouts, strict=True)
    ):
        raise ValueError(
            f"out must be like a result for {games} games of {cells} cells, and writable"
        )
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
    position: Squares = (),
    seed: int = 0,
    threads: int | None = None,
    isa: str = "auto",
    progress: bool = False,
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
        position: Every game starts with the moves on these squares, the first player's first.
        seed: Picks the series of games.
        threads: By default, all that the process may use.
        isa: The instruction set, such as "avx2".
        progress: Show a bar.
    """
    work = partial(
        _core.selfplay,
        _match(size, k, rule, gravity, first, second, seed, position),
        _arguments.whole("games", games, most=MAX_UINT64),
        _arguments.word("isa", isa),
        _arguments.or_zero("threads", threads),
    )
    return Outcomes(**run(work, "games" if progress else None))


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
    position: Squares = (),
    seed: int = 0,
    threads: int | None = None,
    isa: str = "auto",
    progress: bool = False,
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
    width, height = _sides(size)
    played = _room(_arguments.whole("games", games, most=MAX_UINT64), width * height, out)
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
    run(work, "games" if progress else None)
    return played
