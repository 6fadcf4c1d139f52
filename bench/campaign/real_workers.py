"""Measures a campaign of real processes on this machine, and prints a line of JSON for each test.

    python3 bench/campaign/real_workers.py PROGRAM [N]

`unequal`: five workers take turns on one core, for unequal shares of the time. One is killed and
two join late. The ideal end is when they have together had as much time as a plain count on one
thread takes, which is measured first. `over_ideal` is how much later the count really comes.
`join`: the time to join a campaign that 10,000 workers have left, and to count its last unit.
"""

import json
import math
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TURN = 0.2  # seconds, in which each worker runs for its share, and is held for the rest

# A worker's share, and when it joins and is killed, in times of the plain count. The shares of
# those that are alive never pass 1, so no two run at once and slow each other.
ROLES = [
    (0.4, 0, math.inf),
    (0.25, 0, 0.5),
    (0.1, 0, math.inf),
    (0.2, 0.35, math.inf),
    (0.3, 0.6, math.inf),
]


def worker(program: str, size: str, folder: Path) -> list[str]:
    return [program, "count", size, "--campaign", str(folder), "--threads", "1", "--quiet"]


def take_turns(command: list[str], alone: float) -> list[tuple[float, float]]:
    """After each worker's turn until the count: the time, and all that the workers have had."""
    processes: dict[int, subprocess.Popen[bytes]] = {}
    start, marks = time.monotonic(), [(0.0, 0.0)]
    try:
        while True:
            began = time.monotonic()
            for index, (share, joins, dies) in enumerate(ROLES):
                if began - start >= dies * alone:
                    processes[index].kill()
                if not joins * alone <= began - start < dies * alone:
                    continue
                woken = time.monotonic()
                if index not in processes:
                    processes[index] = subprocess.Popen(command, stdout=subprocess.DEVNULL)
                processes[index].send_signal(signal.SIGCONT)
                time.sleep(share * TURN)
                processes[index].send_signal(signal.SIGSTOP)
                now = time.monotonic()
                marks.append((now - start, marks[-1][1] + now - woken))
                if (code := processes[index].poll()) == 0:
                    return marks
                if code is not None:
                    raise subprocess.CalledProcessError(code, command)
            time.sleep(max(0, began + TURN - time.monotonic()))
    finally:
        for process in processes.values():
            process.kill()
            process.wait()


def unequal(program: str, size: str, folder: Path) -> dict[str, float]:
    start = time.monotonic()
    subprocess.run([program, "count", size, "-qt1"], stdout=subprocess.DEVNULL, check=True)
    alone = time.monotonic() - start
    marks = take_turns(worker(program, size, folder), alone)
    end, had = marks[-1]
    # The last workers share the whole core, so time that they have not had would come at its pace.
    ideal = next((at for at, so_far in marks if so_far >= alone), end + alone - had)

    # A record's seconds include those for which its worker was held, so a unit is weighed by the
    # least of its records.
    records: dict[str, list[float]] = {}
    for ledger in folder.glob("*.ledger"):
        for words in (line.split() for line in ledger.read_text().splitlines()):
            if words[0] == "unit" and len(words) == 5:
                records.setdefault(words[1], []).append(float(words[3]))
    twice = sum(min(seconds) * (len(seconds) - 1) for seconds in records.values())
    return {
        "seconds": end,
        "alone_seconds": alone,
        "ideal_seconds": ideal,
        "done_twice": twice / sum(min(seconds) for seconds in records.values()),
        "over_ideal": end / ideal - 1,
    }


def join(program: str, size: str, finished: Path, folder: Path) -> dict[str, float]:
    texts = [ledger.read_text().splitlines(keepends=True) for ledger in finished.glob("*.ledger")]
    records = [line for text in texts for line in text if line.startswith("unit ")]
    stem = next(finished.glob("*.ledger")).stem
    folder.mkdir()
    for index in range(10_000):
        lines = texts[0][:3] + records[index + 1 :: 10_000]
        (folder / f"{stem}{index}.ledger").write_text("".join(lines))
        (folder / f"{stem}{index}.claim").touch()
    start = time.monotonic()
    subprocess.run(worker(program, size, folder), stdout=subprocess.DEVNULL, check=True)
    return {"seconds": time.monotonic() - start}


def main(program: str, size: str = "22") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        first, second = Path(scratch, "first"), Path(scratch, "second")
        print(json.dumps({"test": "unequal", "n": int(size), **unequal(program, size, first)}))
        print(json.dumps({"test": "join", "n": int(size), **join(program, size, first, second)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
