"""Counts the solutions of a board, or estimates what that would take."""

import json
import math
from dataclasses import dataclass
from functools import partial
from typing import SupportsIndex

from numpy.typing import ArrayLike

from . import _arguments, _core
from ._arguments import Path, Squares
from ._run import Progress, from_json, is_wanted, run

_LARGEST_BRIEF = 10
_BRIEF_BYTES = 2**28  # more than any solver then takes


def count_in_time(
    puzzle: _core.Puzzle, options: _core.CountOptions, seconds: float | None, watch: _core.Watch
) -> tuple[int | None, list[int]]:
    """The total, unless it counts a shard, and the counts by column."""
    if (result := _core.count(puzzle, options, seconds, watch)) is None:
        # After any other stop, nobody reads this.
        raise TimeoutError(
            f"the count was not done in {seconds} s; with a ledger or a campaign, "
            "the same call resumes it"
        )
    return result


def count(
    n: SupportsIndex,
    *,
    place: Squares = (),
    block: Squares = (),
    allowed: ArrayLike | None = None,
    unique: bool = False,
    ledger: Path | None = None,
    campaign: Path | None = None,
    time_limit: float | None = None,
    solver: str = "auto",
    plan: int | None = None,
    device: str = "auto",
    threads: int | None = None,
    isa: str = "auto",
    memory: int | None = None,
    progress: Progress = False,
) -> int:
    """Counts the solutions on a board of size n, and checks the total.

    >>> count(8, place=[(0, 0)])
    4

    Args:
        n: Up to 32, or with constraints up to 64.
        place: Squares that must hold a queen.
        block: Squares that must not.
        allowed: An n x n array of booleans. No queen may stand where it is False.
        unique: Count up to rotation and reflection. It needs an open board.
        ledger: A file that keeps finished work. The same call resumes from it.
        campaign: In its place, a folder that any number of processes and machines count in at
            once. The call makes it or joins it, and returns once all the work is there.
        time_limit: In seconds. The count then stops, and saves its work.
        solver: Such as "split", "bitmask" or "tightest".
        plan: 2 has the solver "split" reach the count by other sums.
        device: "cpu", "gpu", some of `gpus()` as in "gpu:0,2", or "all". "auto" is the CPU.
        threads: By default, all that the process may use.
        isa: The instruction set, such as "avx2".
        memory: A limit in bytes. By default, all that the process may use.
        progress: True shows a bar. A function is called with the share that is done, from 0 to 1,
            on this thread ten times a second. What it raises ends the work.

    Raises:
        ValueError: An argument is bad, or the ledger or campaign is of another count.
        OSError: The ledger cannot be opened, locked, read or written.
        TimeoutError: The time limit came first.
        MismatchError: A check has rejected the total.
        RuntimeError: Every device has failed. One that fails among others gives a warning.
    """
    puzzle = _arguments.puzzle(n, place, block, allowed)
    options = _arguments.count_options(
        solver, threads, isa, memory, plan, unique=unique, device=device
    )
    if ledger is not None:
        options.record(_arguments.path("ledger", ledger), 0, 1)
    if campaign is not None:
        options.join(_arguments.path("campaign", campaign))
    seconds = _arguments.time_limit(time_limit)
    is_plain = ledger is None and campaign is None and seconds is None and device == "auto"
    if int(n) <= _LARGEST_BRIEF and is_plain and not is_wanted(progress):
        # Starting threads and reading the process's limits would take longer than the count.
        options.threads = options.threads or 1
        options.memory = options.memory or _BRIEF_BYTES
        return _core.count_briefly(puzzle, options)
    total, _ = run(partial(count_in_time, puzzle, options, seconds), progress, f"N = {n}")
    assert total is not None
    return total


def count_by_column(
    n: SupportsIndex,
    *,
    place: Squares = (),
    block: Squares = (),
    allowed: ArrayLike | None = None,
    solver: str = "auto",
    plan: int | None = None,
    device: str = "auto",
    threads: int | None = None,
    isa: str = "auto",
    memory: int | None = None,
    progress: Progress = False,
) -> list[int]:
    """Counts the solutions for each column of the first-row queen. The arguments are count's.

    >>> count_by_column(8)
    [4, 8, 16, 18, 18, 16, 8, 4]
    """
    puzzle = _arguments.puzzle(n, place, block, allowed)
    options = _arguments.count_options(solver, threads, isa, memory, plan, device=device)
    options.by_column = True
    return run(partial(count_in_time, puzzle, options, None), progress, f"N = {n}")[1]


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
    gpu_seconds: float = 0


def gpus() -> list[str]:
    """The names of the GPUs that this process sees, by the numbers that `device` gives them."""
    return _core.gpus()


def estimate(
    n: SupportsIndex,
    *,
    seconds: float = 5,
    place: Squares = (),
    block: Squares = (),
    allowed: ArrayLike | None = None,
    solver: str = "auto",
    plan: int | None = None,
    device: str = "auto",
    threads: int | None = None,
    isa: str = "auto",
    memory: int | None = None,
    progress: Progress = False,
) -> Estimate:
    """Projects a count from a sample that takes about so many seconds.

    The other arguments are count's, but `threads` and `memory` may describe a larger machine.
    """
    puzzle = _arguments.puzzle(n, place, block, allowed)
    options = _arguments.count_options(solver, threads, isa, memory, plan, device=device)
    work = partial(_core.estimate, puzzle, _arguments.seconds("seconds", seconds), options)
    keys = json.loads(run(work, progress, "sampling"))
    for name in (
        "core_seconds_high",
        "count_estimate",
        "count_estimate_low",
        "count_estimate_high",
    ):
        keys[name] = math.inf if keys[name] is None else float(keys[name])
    return from_json(Estimate, keys)
