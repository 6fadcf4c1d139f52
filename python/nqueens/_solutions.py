"""Finds, lists and checks solutions, as NumPy arrays."""

from collections.abc import Iterator
from functools import partial
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments, _core
from ._arguments import Constraints, Path, Squares
from ._counting import count_in_time
from ._errors import MismatchError
from ._run import Progress, run

_ROWS_AHEAD = 2**14  # enough to dwarf the start of a listing
_CELLS_AT_ONCE = 2**20


class Columns(np.ndarray[Any, np.dtype[np.signedinteger[Any]]]):
    """An array whose last axis holds the queens' columns, top row first.

    Unlike a plain array, a single solution draws itself in a notebook, up to N = 1024.
    """

    _constraints: Constraints = (0, [], [])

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


def read_board(path: Path) -> NDArray[np.bool_]:
    """Reads a text grid or a CSPLib file, as `--board` does, into a mask for `allowed`.

    A placed queen leaves only its own square in its row, its column and its diagonals.

    Raises:
        OSError: The file cannot be read.
        ValueError: It holds no board. The message names the line.
    """
    rows = _core.read_board(_arguments.path("path", path))
    return np.array([[row >> column & 1 for column in range(len(rows))] for row in rows], bool)


def solve(
    n: SupportsIndex,
    *,
    place: Squares = (),
    block: Squares = (),
    allowed: ArrayLike | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> Columns | None:
    """Finds one solution, always the same for a board, or None if there is none.

    >>> solve(8, place=[(0, 0)], block=[(1, 4), (1, 5), (2, 4)])
    array([0, 6, 3, 5, 7, 1, 4, 2], dtype=int32)

    n may be up to 10,000,000, or with constraints up to 64. The other arguments are count's.
    """
    constraints = _arguments.constraints(n, place, block, allowed)
    columns = np.empty(constraints[0], np.int32).view(Columns)
    columns._constraints = constraints
    puzzle, workers = _core.Puzzle(*constraints), _arguments.or_zero("threads", threads)
    work = partial(_core.fill_solution, puzzle, workers, columns)
    return columns if run(work, progress, f"N = {n}") else None


def solutions(
    n: SupportsIndex,
    *,
    place: Squares = (),
    block: Squares = (),
    allowed: ArrayLike | None = None,
    unique: bool = False,
    limit: int | None = None,
    dtype: DTypeLike = np.int8,
    solver: str = "auto",
    threads: int | None = None,
    progress: Progress = False,
) -> Columns:
    """Lists the solutions in lexicographic order, with a row for each.

    >>> solutions(4)
    array([[1, 3, 0, 2],
           [2, 0, 3, 1]], dtype=int8)

    Args:
        n: Up to 64.
        unique: Only the first of each class under rotation and reflection.
        limit: Only the first so many.
        dtype: Any signed integer type.
        solver: "reference", "bitmask" or "tightest".

    The other arguments are count's.

    Raises:
        TooLittleMemoryError: The array would not fit.
    """
    constraints = _arguments.constraints(n, place, block, allowed)
    size, puzzle = constraints[0], _core.Puzzle(*constraints)
    options = _options_to_list(size, puzzle, solver, threads, unique)

    row_bytes = size * _bytes_per_queen(dtype)
    room = _arguments.free_memory() // max(row_bytes, 1)
    total = None
    if limit is None or (rows := _arguments.whole("limit", limit, most=2**128)) > room:
        counting = _arguments.count_options("auto", threads, unique=unique)
        # A function hears only of the listing, which takes far longer: its share never falls.
        bar = not callable(progress) and progress
        total = _count_to_list(row_bytes, puzzle, counting, room, bar)
        rows = total + 1  # a solution too many must show
    found = np.empty((rows, size), np.int8)
    work = partial(_core.fill_solutions, puzzle, options, [], found)
    rows = run(work, progress, f"N = {n}")
    if total not in (None, rows):
        raise MismatchError(f"the count for N = {n} is {total}, but the list has another length")
    found.resize((rows, size), refcheck=False)
    return _as_columns(found, dtype, constraints)


def iter_solutions(
    n: SupportsIndex,
    *,
    batch: int = 100_000,
    place: Squares = (),
    block: Squares = (),
    allowed: ArrayLike | None = None,
    unique: bool = False,
    dtype: DTypeLike = np.int8,
    solver: str = "auto",
    threads: int | None = None,
) -> Iterator[Columns]:
    """Gives the rows of `solutions` in arrays of `batch` rows; only the last may have fewer.

    >>> [len(chunk) for chunk in iter_solutions(8, batch=40)]
    [40, 40, 12]

    Its memory does not grow with the number of solutions. Nothing runs between two steps, so a loop
    may be left at any time. The other arguments are those of `solutions`.
    """
    constraints = _arguments.constraints(n, place, block, allowed)
    size, puzzle = constraints[0], _core.Puzzle(*constraints)
    options = _options_to_list(size, puzzle, solver, threads, unique)
    batch = _arguments.whole("batch", batch, 1, _arguments.MAX_UINT64)
    row_bytes = size * _bytes_per_queen(dtype)
    _arguments.require_memory(f"{batch} solutions", batch * row_bytes, "give a smaller batch")

    def chunks() -> Iterator[Columns]:
        room = batch
        after: list[int] = []
        while True:
            found = np.empty((room, size), np.int8)
            rows = run(partial(_core.fill_solutions, puzzle, options, after, found))
            # Read now: the caller may write to its chunks.
            after = found[-1].tolist() if rows == room else []
            for first in range(0, rows, batch):
                yield _as_columns(found[first : min(first + batch, rows)], dtype, constraints)
            if not after:
                return
            if room < _ROWS_AHEAD:
                room *= 2

    return chunks()  # so that bad arguments raise at once


def check(
    placements: ArrayLike,
    *,
    place: Squares = (),
    block: Squares = (),
    allowed: ArrayLike | None = None,
) -> NDArray[np.bool_]:
    """Tells for each placement whether it is a solution, in linear time.

    >>> check([[1, 3, 0, 2], [0, 1, 2, 3], [1, 3, 0, 4]])
    array([ True, False, False])

    Args:
        placements: An array whose last axis holds the queens' columns from 0, top row first. So
            (P, N) gives P booleans, and a single placement gives one.

    The other arguments are count's. A placement that breaks them is no solution.
    """
    given = _arguments.array("placements", placements)
    if given.ndim == 0 or given.dtype.kind not in "iuf":
        raise ValueError(f"placements must be rows of whole numbers, not {placements!r:.60}")
    if given.shape == (0,) and not isinstance(placements, np.ndarray):
        return np.empty(0, bool)  # an empty list, and not the board of size 0
    size = given.shape[-1]
    _, placed, blocked = _arguments.constraints(size, place, block, None)
    if off := [square for square in placed + blocked if max(square) >= size]:
        raise ValueError(f"the square {off[0]} is off a board of size {size}")
    mask = None if allowed is None else _arguments.mask(allowed, size)

    verdicts = np.empty(given.shape[:-1], bool)
    all_rows, all_verdicts = given.reshape(verdicts.size, size), verdicts.reshape(-1)
    step = _CELLS_AT_ONCE // max(size, 1) + 1
    for first in range(0, verdicts.size, step):
        rows, holds = all_rows[first : first + step], all_verdicts[first : first + step]
        if rows.dtype.kind == "f" and np.any(rows != np.floor(rows)):
            raise ValueError("placements must be rows of whole numbers, but some are fractions")
        # Before it is narrowed, or a large number might wrap onto the board.
        is_on_board = (rows >= 0) & (rows < size)
        columns = np.ascontiguousarray(np.where(is_on_board, rows, 0), np.int32)
        columns[~is_on_board] = -1
        _core.check(columns, holds)
        for row, column in placed:
            holds &= columns[:, row] == column
        for row, column in blocked:
            holds &= columns[:, row] != column
        if mask is not None:
            holds &= mask[np.arange(size), columns].all(axis=1)
    return verdicts[()]


def _bytes_per_queen(dtype: DTypeLike) -> int:
    """The extension lists in int8, so any other type takes a copy."""
    wanted = np.dtype(dtype)
    if wanted.kind != "i":
        raise ValueError(f"dtype must be a signed integer type, not {wanted}")
    return 1 if wanted == np.int8 else 1 + wanted.itemsize


def _as_columns(found: NDArray[np.int8], dtype: DTypeLike, constraints: Constraints) -> Columns:
    columns = found.astype(dtype, copy=False).view(Columns)
    columns._constraints = constraints
    return columns


def _options_to_list(
    size: int, puzzle: _core.Puzzle, solver: str, threads: int | None, unique: bool
) -> _core.CountOptions:
    options = _arguments.count_options(solver, threads, unique=unique)
    # An empty list checks the arguments before any long work.
    _core.fill_solutions(puzzle, options, [], np.empty((0, size), np.int8), _core.Watch())
    return options


def _count_to_list(
    row_bytes: int, puzzle: _core.Puzzle, options: _core.CountOptions, room: int, progress: bool
) -> int:
    """Refuses too long a list, by a bound if it can: the count may take years."""
    refuse_above = partial(
        _arguments.require_memory, "the solutions", way_out="give a limit, or use iter_solutions"
    )
    refuse_above(row_bytes * run(partial(_core.fewest_solutions, puzzle, options, room)))
    total, _ = run(partial(count_in_time, puzzle, options, None), progress, "counting")
    assert total is not None
    refuse_above(row_bytes * total)
    return total
