"""Threads, signals and bars. A call that is not cut short here would run for hours."""

import os
import signal
import threading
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
        "count(25, campaign='q')",
        "count_by_column(25)",
        "estimate(20, seconds=9999)",
        "solutions(40, limit=10**6)",
        "iter_solutions(40, batch=10**6).__next__()",
        "solve(40, block=[(r, c) for r in range(20) for c in range(19, 40)])",
        "inarow.selfplay(15, 10**15)",
        "inarow.games(15, 10**6, k=6, gravity=True, first='greedy', isa='scalar', threads=1)",
    ],
)
def test_ctrl_c_ends_the_work(python, call):
    ready = "any(t.name == 'nqueens' and t.is_alive() for t in threading.enumerate())"
    assert python(INTERRUPT.format(call=call, ready=ready)) == "interrupted 0 2680"


def test_ctrl_c_while_the_thread_starts_calls_the_work_off(monkeypatch):
    threads, work, start = [], [], threading.Thread.start

    def interrupted_start(thread):
        threads.append(thread)
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Thread, "start", interrupted_start)
    with pytest.raises(KeyboardInterrupt):
        nqueens._run.run(work.append)
    start(threads[0])
    threads[0].join()
    assert work == []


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


@pytest.mark.parametrize(
    "call", ["count(8)", "count(13)", "solve(30, place=[(0, 5)])", "inarow.games(3, 9)"]
)
def test_python_ends_while_daemon_threads_come_back_from_work(python, call):
    code = f"""
import threading, time, nqueens
class SlowToEnd:
    def __del__(self, sleep=time.sleep): sleep(0.2)
last = SlowToEnd()
loop = "while True: nqueens.{call}"  # with names of its own, or it would keep `last` alive
for _ in range(3):
    threading.Thread(target=exec, args=[loop, dict(nqueens=nqueens)], daemon=True).start()
time.sleep(0.1)
print("ended")
"""
    assert python(code) == "ended"


def test_a_daemon_thread_saves_its_ledger_when_python_ends(python):
    code = """
import atexit, threading
atexit.register(lambda: print(nqueens.status("q").ledgers[0].running))
import nqueens
begun = threading.Event()
follow = lambda share: share > 0 and begun.set()
threading.Thread(target=lambda: nqueens.count(23, ledger="q", progress=follow), daemon=True).start()
begun.wait()
"""
    assert python(code) == "False"


def test_a_child_that_is_forked_during_a_call_says_so(python):
    code = """
import os, warnings, nqueens
warnings.simplefilter("ignore", DeprecationWarning)
def fork(share):
    if share == 0: return
    if os.fork() == 0:
        for n in (8, 13):
            try: nqueens.count(n)
            except RuntimeError as error: print("spawn" in str(error), flush=True)
        os._exit(0)
    os.wait()
    raise SystemExit
nqueens.count(23, progress=fork)
"""
    assert python(code) == "True\nTrue"


# Prints the affinities of the threads that a count adds, but for one, since one only waits.
AT_WORK = """
import os, warnings, nqueens
warnings.simplefilter("ignore", DeprecationWarning)
cpus = sorted(os.sched_getaffinity(0))[:2]
def look(share):
    if share > 0: raise StopIteration([os.sched_getaffinity(int(task)) for task in tasks() - idle])
def tasks(): return set(os.listdir("/proc/self/task"))
def at_work():
    global idle
    idle = tasks()
    try: nqueens.count(23, progress=look)
    except StopIteration as found: return found.value[1:]
"""
needs_two_cpus = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one CPU")


@needs_two_cpus
def test_a_child_that_is_forked_after_a_call_has_all_its_threads(python):
    code = """
threads = nqueens.estimate(14, seconds=0.01).threads
nqueens.count(14)
if os.fork() == 0:
    print(len(at_work()) >= threads, flush=True)
    os._exit(0)
os.wait()
"""
    assert python(AT_WORK + code) == "True"


@needs_two_cpus
def test_each_call_follows_the_affinity(python):
    code = """
nqueens.count(14)
for cpu in cpus:
    os.sched_setaffinity(0, {cpu})
    masks = at_work()
    print(nqueens.estimate(14, seconds=0.01).threads, all(mask == {cpu} for mask in masks))
"""
    assert python(AT_WORK + code) == "1 True\n1 True"


@pytest.mark.parametrize(
    "call",
    [
        lambda progress: nqueens.count(8, progress=progress),
        lambda progress: nqueens.count(17, progress=progress),
        lambda progress: nqueens.count_by_column(9, progress=progress),
        lambda progress: nqueens.count_shard(9, (0, 2), "q", progress=progress),
        lambda progress: nqueens.estimate(16, seconds=0.25, progress=progress),
        lambda progress: nqueens.count(9, ledger="q") and nqueens.audit("q", progress=progress),
        lambda progress: nqueens.solutions(9, progress=progress),
        lambda progress: nqueens.solve(9, progress=progress),
        lambda progress: nqueens.inarow.selfplay(3, 9, progress=progress),
        lambda progress: nqueens.inarow.games(3, 9, progress=progress),
    ],
)
def test_a_function_hears_of_the_progress(call, capsys):
    heard = []
    call(lambda share: heard.append((share, threading.current_thread())))
    shares, threads = zip(*heard, strict=True)
    assert (shares[0], shares[-1], set(threads)) == (0, 1, {threading.current_thread()})
    assert list(shares) == sorted(shares)
    assert capsys.readouterr() == ("", "")


def test_a_bar_comes_only_on_request(capsys):
    nqueens.count(12)
    assert capsys.readouterr() == ("", "")
    nqueens.count(8, progress=True)
    assert "N = 8: 100%" in capsys.readouterr().err
    nqueens.inarow.games(3, 10, progress=True)
    assert "games: 100%" in capsys.readouterr().err
