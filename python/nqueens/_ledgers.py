import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import SupportsIndex

from . import _arguments, _core
from ._arguments import Path, Squares
from ._run import run


def _paths(ledgers: Path | Iterable[Path]) -> list[bytes]:
    if isinstance(ledgers, str | bytes | os.PathLike) or not isinstance(ledgers, Iterable):
        ledgers = [ledgers]
    return [_arguments.path("a ledger", ledger) for ledger in ledgers]


def count_shard(
    n: SupportsIndex,
    shard: tuple[int, int],
    ledger: Path,
    *,
    place: Squares = (),
    block: Squares = (),
    solver: str = "auto",
    plan: int | None = None,
    threads: int | None = None,
    isa: str = "auto",
    memory: int | None = None,
    progress: bool = False,
) -> None:
    """Counts one share of a board into a ledger, or resumes that. `merge` adds up the shares.

    The shard (2, 8) is the third of eight even shares. The other arguments are count's.
    """
    puzzle = _arguments.puzzle(n, place, block)
    options = _arguments.count_options(solver, threads, isa, memory, plan)
    index, shards = _arguments.pair("shard", shard)
    options.record(_arguments.path("ledger", ledger), index, shards)
    label = f"N = {n}, shard {index}/{shards}"
    run(partial(_core.count, puzzle, options), label if progress else None)


def merge(ledgers: Path | Iterable[Path], output: Path | None = None) -> int | None:
    """Adds up ledgers of one count, and checks the total. Returns None while units are missing.

    `output` is a ledger to put all the records in, which `count` can finish. If it exists, it is
    one more input. It raises what `count` does.
    """
    target = None if output is None else _arguments.path("output", output)
    return run(partial(_core.merge, _paths(ledgers), target))


@dataclass(frozen=True)
class LedgerStatus:
    """One ledger, which holds `units_done` of the `share_units` of its last run's shard."""

    file: str
    shard: tuple[int, int]
    units_done: int
    share_units: int
    damaged_lines: int
    running: bool


@dataclass(frozen=True)
class Status:
    """How a count stands.

    Attributes:
        count: None until all units are done, and if there is an objection.
        objection: Why a check rejects the sum, if one does.
        units_confirmed: Two runs computed them, and agree.
        core_seconds_left: A projection; None while too little is done.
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


def status(ledgers: Path | Iterable[Path]) -> Status:
    """Reads ledgers of one count and of its audits. They may be in use."""
    fields, rows = run(partial(_core.status, _paths(ledgers)))
    return Status(**fields, ledgers=tuple(LedgerStatus(**row) for row in rows))
