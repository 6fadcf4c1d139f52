"""Counts a shard into a ledger, adds up ledgers, and tells how their count stands."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import SupportsIndex

from numpy.typing import ArrayLike

from . import _arguments, _core
from ._arguments import Path, Squares
from ._counting import count_in_time
from ._run import Progress, from_json, run


def count_shard(
    n: SupportsIndex,
    shard: tuple[int, int],
    ledger: Path,
    *,
    place: Squares = (),
    block: Squares = (),
    allowed: ArrayLike | None = None,
    time_limit: float | None = None,
    solver: str = "auto",
    plan: int | None = None,
    device: str = "auto",
    threads: int | None = None,
    isa: str = "auto",
    memory: int | None = None,
    progress: Progress = False,
) -> None:
    """Counts one share of a board into a ledger, or resumes that. `merge` adds up the shares.

    The shard (2, 8) is the third of eight even shares. The other arguments are count's.
    """
    puzzle = _arguments.puzzle(n, place, block, allowed)
    options = _arguments.count_options(solver, threads, isa, memory, plan, device=device)
    index, shards = _arguments.pair("shard", shard)
    options.record(_arguments.path("ledger", ledger), index, shards)
    label = f"N = {n}, shard {index}/{shards}"
    run(partial(count_in_time, puzzle, options, _arguments.time_limit(time_limit)), progress, label)


def merge(
    ledgers: Path | Iterable[Path], output: Path | None = None, *, plan: int | None = None
) -> int | None:
    """Adds up ledgers of one count, and checks the total. Returns None while units are missing.

    `output` is a ledger to put all the records in, which `count` can finish. If it exists, it is
    one more input. A campaign's folder stands for its ledgers, and `plan` chooses among its plans;
    by default the first that is whole. It raises what `count` does.
    """
    target = None if output is None else _arguments.path("output", output)
    return run(
        partial(_core.merge, _arguments.paths(ledgers), target, _arguments.or_zero("plan", plan))
    )


@dataclass(frozen=True)
class LedgerStatus:
    """One ledger, which holds `units_done` of the `share_units` of its last run's shard."""

    file: str
    shard: tuple[int, int]
    units_done: int
    share_units: int
    damaged_lines: int
    running: bool
    host: str | None
    device: str | None


@dataclass(frozen=True)
class PlanStatus:
    """One plan, a way to cut the board into units. Its `count` is None until all are done."""

    solver: str
    plan: int
    units_done: int
    units_total: int
    count: int | None


@dataclass(frozen=True)
class Status:
    """How a count stands.

    Attributes:
        count: None until all units are done, and if there is an objection.
        objection: Why a check rejects the sum, if one does.
        units_confirmed: Two runs computed them, and agree.
        core_seconds: Of CPUs alone, beside `gpu_seconds`.
        core_seconds_left: A projection; None while too little is done.
        seconds_left: The same at the pace of the running workers; None if there are none.
        plans: Those that have a ledger. The other totals are those of the first.
        plans_agree: None until two are whole.
        report: The text of `nqueens status`, for a referee.
    """

    n: int
    count: int | None
    objection: str | None
    solver: str
    plan: int
    units_done: int
    units_total: int
    units_confirmed: int
    core_seconds: float
    core_seconds_left: float | None
    ledgers: tuple[LedgerStatus, ...]
    seconds_left: float | None
    plans: tuple[PlanStatus, ...]
    plans_agree: bool | None
    gpu_seconds: float
    report: str = field(repr=False)


def status(ledgers: Path | Iterable[Path]) -> Status:
    """Reads a campaign's folder, or ledgers of one board and of its audits. They may be in use."""
    text, files, report = run(partial(_core.status, _arguments.paths(ledgers)))
    keys = json.loads(text)
    rows = tuple(
        from_json(LedgerStatus, row, file=file, shard=tuple(map(int, row["shard"].split("/"))))
        for row, file in zip(keys["ledgers"], files, strict=True)
    )
    plans = tuple(from_json(PlanStatus, plan) for plan in keys["plans"])
    return from_json(Status, keys, ledgers=rows, plans=plans, report=report)
