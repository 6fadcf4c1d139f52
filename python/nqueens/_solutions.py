from functools import partial
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _core
from ._arguments import Squares
from ._errors import MismatchError
from ._run import run


class Columns(np.ndarray[Any, np.dtype[np.signedinteger[Any]]]):
    """An array whose last axis holds the queens' columns, top row first.

    Unlike a plain array, a single solution draws itself in a notebook, up to N = 1024.
    """

    _constraints: tuple[int, list[tuple[int, int]], list[tuple[int, int]]] = (0, [], [])

    def __array_finalize__(self, source: NDArray[Any] | None) -> None:
        if isinstance(source, Columns):
            self._constraints = source._constraints

    # What is computed from columns is no longer columns, and a sum of them is a plain number.
    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)
        return plain[()] if plain.ndim == 0 else plain

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def _repr_svg_(self) -> str | None:
        if self.ndim != 1 or self.size > _core.max_drawn or self.dtype.kind not in "iu":
            return None
        if np.any((self < 0) | (self >= self.size)):
            return None
        return _core.draw(self.tolist(), _core.Puzzle(*self._constraints))


def _constraints(
    n: SupportsIndex, place: Squares, block: Squares
) -> tuple[int, list[tuple[int, int]], list[tuple[int, int]]]:
    size = _arguments.whole("n", n, most=_core.max_queens)
    return size, _arguments.squares("place", place), _arguments.squares("block", block)


def solve(
    n: SupportsIndex,
    *,
    place: Squares = (),
    block: Squares = (),
    threads: int | None = None,
    progress: bool = False,
) -> Columns | None:
    """Finds one solution, always the same for a board, or None if there is none.

    >>> solve(8, place=[(0, 0)], block=[(1, 4), (1, 5), (2, 4)])
    array([0, 6, 3, 5, 7, 1, 4, 2], dtype=int32)

    n may be up to 10,000,000, or with constraints up to 64. The other arguments are count's.
    """
    constraints = _constraints(n, place, block)
    columns = np.empty(constraints[0], np.int32).view(Columns)
    columns._constraints = constraints
    puzzle, workers = _core.Puzzle(*constraints), _arguments.or_zero("threads", threads)
    work = partial(_core.fill_solution, puzzle, workers, columns)
    return columns if run(work, f"N = {n}" if progress else None) else None


def solutions(
    n: SupportsIndex,
    *,
    place: Squares = (),
    block: Squares = (),
    unique: bool = False,
    limit: int | None = None,
    solver: str = "auto",
    threads: int | None = None,
    progress: bool = False,
) -> Columns:
    """Lists the solutions in lexicographic order, as int8 with a row for each.

    >>> solutions(4)
    array([[1, 3, 0, 2],
           [2, 0, 3, 1]], dtype=int8)

    Args:
        n: Up to 64.
        unique: Only the first of each class under rotation and reflection.
        limit: Only the first so many.
        solver: "reference", "bitmask" or "tightest".

    The other arguments are count's.

    Raises:
        TooLittleMemoryError: The array would not fit.
    """
    constraints = _constraints(n, place, block)
    size, puzzle = constraints[0], _core.Puzzle(*constraints)
    options = _arguments.count_options(solver, threads, unique=unique)
    # An empty list checks the arguments before any long work.
    _core.fill_solutions(puzzle, options, np.empty((0, size), np.int8), _core.Watch())

    room = _arguments.free_memory() // max(size, 1)
    total = None
    if limit is None or (rows := _arguments.whole("limit", limit, most=2**128)) > room:
        total = _count_to_list(
            size, puzzle, _arguments.count_options("auto", threads, unique=unique), room, progress
        )
        rows = total + 1  # a solution too many must show
    found = np.empty((rows, size), np.int8)
    work = partial(_core.fill_solutions, puzzle, options, found)
    rows = run(work, f"N = {n}" if progress else None)
    if total not in (None, rows):
        raise MismatchError(f"the count for N = {n} is {total}, but the list has another length")
    found.resize((rows, size), refcheck=False)
    columns = found.view(Columns)
    columns._constraints = constraints
    return columns


def _count_to_list(
    size: int, puzzle: _core.Puzzle, options: _core.CountOptions, room: int, progress: bool
) -> int:
    """Refuses too long a list, by a bound if it can: the count may take years."""
    refuse_above = partial(
        _arguments.require_memory, "the solutions", way_out="give a limit that fits"
    )
    refuse_above(size * run(partial(_core.fewest_solutions, puzzle, options, room)))
    total, _ = run(partial(_core.count, puzzle, options), "counting" if progress else None)
    assert total is not None  # only a stop leaves none, and that has raised
    refuse_above(size * total)
    return total
