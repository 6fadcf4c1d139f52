"""Campaigns and audits."""

import multiprocessing
import shutil
import zlib
from functools import partial
from pathlib import Path

import pytest

import nqueens


def forge_last_record(ledger):
    """Returns its unit."""
    magic, problem, *lines = Path(ledger).read_text().splitlines()
    _, unit, subtotal, seconds, _ = lines[-1].split()
    forged = f"unit {unit} {int(subtotal) + 8} {seconds}"
    checksum = zlib.crc32(f"{problem.rsplit(' ', 1)[0]}\n{forged}".encode())
    Path(ledger).write_text("\n".join([magic, problem, *lines[:-1], f"{forged} {checksum:08x}\n"]))
    return int(unit)


def test_processes_share_a_campaign(command):
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        counts = pool.map(partial(nqueens.count, campaign=Path("q"), threads=1), [16, 16])
    assert counts == [14772512, 14772512]
    assert nqueens.merge("q") == 14772512
    assert nqueens.status("q").plans_agree is None

    assert nqueens.count(16, campaign="q", plan=2) == nqueens.merge("q", plan=2) == 14772512
    status, (row,) = nqueens.status("q"), command("nqueens status q")
    assert status.plans_agree is row["plans_agree"] is True
    assert [(plan.plan, plan.count) for plan in status.plans] == [(1, 14772512), (2, 14772512)]
    assert [(one.host, one.device) for one in status.ledgers] == [
        (one["host"], one["device"]) for one in row["ledgers"]
    ]


def test_a_campaign_is_for_one_board_and_takes_no_ledger():
    assert nqueens.count(8, campaign="q") == 92
    assert list(Path("q").glob("*.ledger"))
    with pytest.raises(ValueError, match="another board"):
        nqueens.count(9, campaign="q")
    with pytest.raises(ValueError, match="ledger"):
        nqueens.count(8, campaign="q", ledger="l")


def test_a_campaign_stops_at_its_time_limit():
    with pytest.raises(TimeoutError):
        nqueens.count(24, campaign="q", time_limit=0.5)
    assert not any(ledger.running for ledger in nqueens.status("q").ledgers)


@pytest.mark.parametrize("method", ["plain", "replay", "parts"])
def test_an_audit_is_that_of_the_command(command, method):
    nqueens.count(14, campaign="q", solver="split")
    shutil.copytree("q", "copy")
    found = nqueens.audit("q", method=method, sample="10%", seed=5)
    (row,) = command(f"nqueens audit copy --method {method} --sample 10% --seed 5")
    assert found.passed is row["passed"] is bool(found) is True
    assert (found.objection, found.differing_units, found.ledger) == (None, (), None)
    for key in ("n", "method", "units_audited", "parts_audited", "units_total", "seed"):
        assert getattr(found, key) == row.get(key, 0)
    assert str(found.audited_count) == row["audited_count"]
    assert nqueens.status("q").units_confirmed == found.units_audited


def test_an_audit_finds_a_forged_record_and_that_is_kept():
    board = {"n": 10, "block": [(0, 0)], "ledger": "q", "solver": "bitmask"}
    nqueens.count(**board)
    unit = forge_last_record("q")
    found = nqueens.audit("q", sample="all")
    assert not found
    assert found.differing_units == (unit,)
    assert f"unit {unit}" in found.objection
    assert Path(found.ledger).exists()
    assert not nqueens.audit("q", units=[int(unit == 0)]).passed
    with pytest.raises(nqueens.MismatchError):
        nqueens.count(**board)


def test_parts_fill_a_time_limit_but_units_run_out_of_it():
    shutil.copy(Path(__file__).parents[2] / "results/ledgers/q24.ledger", "q")
    with pytest.raises(TimeoutError, match="resumes"):
        nqueens.audit("q", method="replay", sample="all", time_limit=0.3)
    nqueens.count(12, ledger="small")
    assert nqueens.audit("small", method="parts", time_limit=2).parts_audited > 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"method": "quick"}, "plain, replay or parts"),
        ({"sample": 0}, "at least 1"),
        ({"sample": 0.1}, "10%"),
        ({"sample": "200%"}, "up to 100%"),
        ({"sample": ""}, "sample"),
        ({"units": 3}, "list of numbers"),
        ({"units": [10**6]}, "no unit"),
        ({"units": [0], "seed": 1}, "leave out"),
        ({"shard": (0, 2)}, "needs a ledger"),
        ({"ledger": "q"}, "apart"),
        ({"device": "gpu:999"}, "GPU"),
        ({"time_limit": -1}, "above zero"),
    ],
)
def test_a_bad_audit_is_a_value_error(arguments, cause):
    nqueens.count(8, ledger="q")
    with pytest.raises(ValueError, match=cause):
        nqueens.audit("q", **arguments)


def test_a_wrong_total_is_never_returned():
    nqueens.count(8, ledger="q", solver="bitmask")
    forge_last_record("q")
    for call in (lambda: nqueens.count(8, ledger="q"), lambda: nqueens.merge("q")):
        with pytest.raises(nqueens.MismatchError, match="N = 8"):
            call()
    status = nqueens.status("q")
    assert status.count is None
    assert "92" in status.objection
