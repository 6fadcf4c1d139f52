"""Checks the work in ledgers by computing a sample of it again."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from . import _arguments, _core
from ._arguments import MAX_UINT64, Path
from ._run import Progress, from_json, run


@dataclass(frozen=True)
class Audit:
    """What an audit has found. It is true if it has passed.

    Attributes:
        passed: The whole sample was checked, and there is no objection.
        objection: The fault, if there is one. That need not lie in the sample.
        parts_audited: Without those that hold no solution.
        audited_count: The solutions in the audited units or parts.
        seed: It draws the same sample again.
        ledger: The file that keeps the results, unless a campaign does.
    """

    passed: bool
    objection: str | None
    n: int
    method: str
    units_audited: int
    parts_audited: int
    units_total: int
    audited_count: int
    differing_units: tuple[int, ...]
    seed: int | None
    ledger: str | None

    def __bool__(self) -> bool:
        return self.passed


def audit(
    path: Path,
    *,
    method: Literal["plain", "replay", "parts"] = "plain",
    sample: int | str | None = None,
    seed: int | None = None,
    units: Iterable[int] = (),
    plan: int | None = None,
    ledger: Path | None = None,
    shard: tuple[int, int] = (0, 1),
    time_limit: float | None = None,
    device: str = "auto",
    threads: int | None = None,
    isa: str = "auto",
    memory: int | None = None,
    progress: Progress = False,
) -> Audit:
    """Computes some of the work in a ledger or a campaign again. A fault is a result, and no error.

    Args:
        path: The ledger, or the campaign's folder. It may be in use.
        method: "plain" recounts whole units without the kernels, slowly. "replay" recounts them
            with the kernels, on another route. "parts" holds the kernels against a plain search
            on parts of units.
        sample: How many units or parts, as in 20, "10%" or "all". By default three, or the parts
            that fit the time limit.
        seed: Repeats a sample.
        units: These, in place of a sample.
        plan: Of a campaign that has several. By default the first.
        ledger: A file to keep the results in, and resume from. By default they go into the
            campaign, or into a new file beside the audited ledger.
        shard: Audit only this share of the sample, as for `count_shard`. It needs `ledger`.

    The other arguments are count's.

    Raises:
        ValueError: An argument is bad, or there is no record to audit yet.
        TimeoutError: The time limit came before the end of the sample, and before any fault.
    """
    target = _arguments.path("path", path)
    options = _arguments.count_options("auto", threads, isa, memory, plan, device=device)
    if ledger is not None:
        options.record(_arguments.path("ledger", ledger), *_arguments.pair("shard", shard))
    elif _arguments.pair("shard", shard) != (0, 1):
        raise ValueError("a shard needs a ledger, to keep its results")
    if not isinstance(units, Iterable):
        raise ValueError(f"units must be a list of numbers, not {units!r}")
    if sample is not None and not isinstance(sample, str):
        sample = str(_arguments.whole("sample, if not 'all' or as in '10%',", sample, 1))
    request = _core.AuditRequest(
        _arguments.word("method", method),
        None if sample is None else _arguments.word("sample", sample),
        None if seed is None else _arguments.whole("seed", seed, most=MAX_UINT64),
        [_arguments.whole("each of the units", unit) for unit in units],
        _arguments.time_limit(time_limit),
        options,
    )

    def work(watch: _core.Watch) -> Audit:
        text, kept_in = _core.audit(target, request, watch)
        keys = {"parts_audited": 0} | json.loads(text)
        differing = tuple(keys["differing_units"])
        found = from_json(Audit, keys, differing_units=differing, ledger=kept_in or None)
        if found.passed or found.objection:
            return found
        way = "the same call" if ledger or not found.ledger else f"ledger={found.ledger!r}"
        raise TimeoutError(f"the audit was not done in {time_limit} s; {way} resumes it")

    return run(work, progress, "audit")
