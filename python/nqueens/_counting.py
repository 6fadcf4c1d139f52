from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import SupportsIndex

from . import _arguments, _core
from ._arguments import Path, Squares
from ._run import run

_LARGEST_BRIEF = 10
_BRIEF_BYTES = 2**28  # more than any solver then takes


def count(
    n: SupportsIndex,
    *,
    place: Squares = (),
    block: Squares = (),
    unique: bool = False,
    ledger: Path | None = None,
    solver: str = "auto",
    plan: int | None = None,
    threads: int | None = None,
    isa: str = "auto",
    memory: int | None = None,
    progress: bool = False,
) -> int:
    """Counts the solutions on a board of size n, and checks the total.

    >>> count(8, place=[(0, 0)])
    4

    Args:
        n: Up to 32, or with constraints up to 64.
        place: Squares that must hold a queen.
        block: Squares that must not.
        unique: Count up to rotation and reflection. It needs an open board.
        ledger: A file that keeps finished work. The same call resumes from it.
        solver: Such as "split", "bitmask" or "tightest".
        plan: 2 has the solver "split" reach the count by other sums.
        threads: By default, all that the process may use.
        isa: The instruction set, such as "avx2".
        memory: A limit in bytes. By default, all that the process may use.
        progress: Show a bar.

    Raises:
        ValueError: An argument is bad, or the ledger is not one of this count.
        OSError: The ledger cannot be opened, locked, read or written.
        MismatchError: A check has rejected the total.
    """
    puzzle = _arguments.puzzle(n, place, block)
    options = _arguments.count_options(solver, threads, isa, memory, plan, unique=unique)
    if ledger is not None:
        options.record(_arguments.path("ledger", ledger), 0, 1)
    work = partial(_core.count, puzzle, options)
    if int(n) <= _LARGEST_BRIEF and ledger is None and not progress:
        # Starting threads and reading the process's limits would take longer than the count.
        options.threads = options.threads or 1
        options.memory = options.memory or _BRIEF_BYTES
        total, _ = work(_core.Watch())
    else:
        total, _ = run(work, f"N = {n}" if progress else None)
    assert total is not None  # only a stop leaves none, and that has raised
    return total


def count_by_column(
    n: SupportsIndex,
    *,
    place: Squares = (),
    block: Squares = (),
    solver: str = "auto",
    plan: int | None = None,
    threads: int | None = None,
    isa: str = "auto",
    memory: int | None = None,
    progress: bool = False,
) -> list[int]:
    """Counts the solutions for each column of the first-row queen. The arguments are count's.

    >>> count_by_column(8)
    [4, 8, 16, 18, 18, 16, 8, 4]
    """
    puzzle = _arguments.puzzle(n, place, block)
    options = _arguments.count_options(solver, threads, isa, memory, plan)
    options.by_column = True
    return run(partial(_core.count, puzzle, options), f"N = {n}" if progress else None)[1]


@dataclass(frozen=True)
class Estimate:
    """What a count would take and give.

    Each `_low` and `_high` bound a 95% interval. The latter is infinite if the sample is too small.
    `wall_seconds` is for a core to each of the `threads`, as fast as those that took the sample.
    """

    core_seconds: float
    core_seconds_low: float
    core_seconds_high: float
    wall_seconds: float
    count_estimate: float
    count_estimate_low: float
    count_estimate_high: float
    memory_bytes: int
    units_total: int
    solver: str
    threads: int


def estimate(
    n: SupportsIndex,
    *,
    seconds: float = 5,
    place: Squares = (),
    block: Squares = (),
    solver: str = "auto",
    plan: int | None = None,
    threads: int | None = None,
    isa: str = "auto",
    memory: int | None = None,
    progress: bool = False,
) -> Estimate:
    """Projects a count from a sample that takes about so many seconds.

    The other arguments are count's, but `threads` and `memory` may describe a larger machine.
    """
    puzzle = _arguments.puzzle(n, place, block)
    options = _arguments.count_options(solver, threads, isa, memory, plan)
    if not isinstance(seconds, Real):
        raise ValueError(f"seconds must be a number, not {seconds!r}")
    work = partial(_core.estimate, puzzle, float(seconds), options)
    return Estimate(**run(work, "sampling" if progress else None))
