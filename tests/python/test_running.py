"""Threads, signals and bars. A call that is not cut short here would run for hours."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import nqueens

# The timer can only send its signal while the call has let go of the GIL.
INTERRUPT = """
import os, signal, threading, time, nqueens
def interrupt():
    time.sleep(0.2)
    while not ({ready}): time.sleep(0.01)
    os.kill(os.getpid(), signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=interrupt).start()
try:
    nqueens.{call}
except KeyboardInterrupt:
    at_work = [thread.name for thread in threading.enumerate()].count("nqueens")
    print("interrupted", at_work, nqueens.count(11))
"""


@pytest.mark.parametrize(
    "call",
    [
        "count(25)",
        "count_by_column(25)",
        "estimate(20, seconds=9999)",
        "solutions(40, limit=10**6)",
        "solve(40, block=[(r, c) for r in range(20) for c in range(19, 40)])",
        "inarow.selfplay(15, 10**15)",
        "inarow.games(15, 10**6, k=6, gravity=True, first='greedy', isa='scalar', threads=1)",
    ],
)
def test_ctrl_c_ends_the_work(python, call):
    assert python(INTERRUPT.format(call=call, ready=True)) == "interrupted 0 2680"


def test_a_ledger_keeps_the_work_before_ctrl_c(python):
    call, ready = (
        "count(23, ledger='q')",
        "os.path.exists('q') and b'\\nunit ' in open('q', 'rb').read()",
    )
    assert python(INTERRUPT.format(call=call, ready=ready)) == "interrupted 0 2680"
    status = nqueens.status("q")
    assert 0 < status.units_done < status.units_total
    assert not status.ledgers[0].running
    assert status.ledgers[0].damaged_lines == 0


def test_a_call_waits_for_work_that_was_left_to_end(monkeypatch):
    events = []

    def slow_to_stop(watch):
        time.sleep(0.05)
        signal.raise_signal(signal.SIGINT)
        time.sleep(0.5)
        events.append("ended")

    monkeypatch.setattr(nqueens._run, "_PATIENCE_SECONDS", 0)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        nqueens._run.run(slow_to_stop)
    signal.signal(signal.SIGINT, previous)
    nqueens._run.run(lambda watch: events.append("next"))
    assert events == ["ended", "next"]


def test_a_fork_keeps_no_lock_on_a_ledger(python):
    code = """
import os, threading, time, warnings, nqueens
warnings.simplefilter("ignore", DeprecationWarning)
count = threading.Thread(target=lambda: nqueens.count(18, ledger="q", threads=1))
count.start()
while not os.path.exists("q"): time.sleep(0.001)
parent_lives, held = os.pipe()
if os.fork() == 0:
    os.close(held)
    os.read(parent_lives, 1)
    os._exit(0)
count.join()
print(nqueens.status("q").ledgers[0].running)
"""
    assert python(code) == "False"


def test_calls_run_side_by_side():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(nqueens.count, [12, 13, 8, 14] * 3)) == [14200, 73712, 92, 365596] * 3


def test_a_forked_process_counts(python):
    code = """
import multiprocessing, warnings, nqueens
warnings.simplefilter("ignore", DeprecationWarning)
nqueens.count(14)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(nqueens.count, [13, 14, 15]))
"""
    assert python(code) == "[73712, 365596, 2279184]"


def test_python_ends_under_a_daemon_thread(python):
    code = """
import threading, time, nqueens
threading.Thread(target=nqueens.count, args=[25], daemon=True).start()
time.sleep(0.2)
print("ended")
"""
    assert python(code) == "ended"


def test_a_bar_comes_only_on_request(capsys):
    nqueens.count(12)
    assert capsys.readouterr() == ("", "")
    nqueens.count(8, progress=True)
    assert "N = 8: 100%" in capsys.readouterr().err
    nqueens.inarow.games(3, 10, progress=True)
    assert "games: 100%" in capsys.readouterr().err
