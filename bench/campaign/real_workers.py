"""Measures a campaign of real processes on this machine, and prints a line of JSON for each test.

    python3 bench/campaign/real_workers.py PROGRAM [N]

`unequal`: five workers that get unequal shares of the time. One is killed and two join late. At
the ideal, every worker would spend all its life on units that no other counts.
`join`: the time to join a campaign that 10,000 workers have left, and to count its last unit.
"""

import json
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SLICE = 0.05  # a worker is held for all but its share of each


def worker(program: str, size: str, folder: Path) -> list[str]:
    return [program, "count", size, "--campaign", str(folder), "--threads", "1", "--quiet"]


def unequal(program: str, size: str, folder: Path) -> dict[str, float]:
    estimate = subprocess.check_output([program, "estimate", size, "-qt1", "--json", "--seconds=1"])
    span = json.loads(estimate)["core_seconds"] / 1.5
    # Its share of a core, when it joins, and when it is killed. They never need over two cores.
    roles = [(0.8, 0, 9), (0.4, 0, 0.4), (0.2, 0, 9), (0.3, 0.3, 9), (0.5, 0.5, 9)]
    processes: dict[int, subprocess.Popen[bytes]] = {}
    start, alive = time.monotonic(), 0.0
    while not any(process.poll() == 0 for process in processes.values()):
        began = time.monotonic()
        for index, (_, joins, dies) in enumerate(roles):
            if index not in processes and began - start >= joins * span:
                command = worker(program, size, folder)
                processes[index] = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            if index in processes and began - start >= dies * span:
                processes[index].kill()
        live = sorted((roles[i][0], i) for i in processes if processes[i].poll() is None)
        if not live:
            break
        for _, index in live:
            processes[index].send_signal(signal.SIGCONT)
        for share, index in live:
            time.sleep(max(0, began + share * SLICE - time.monotonic()))
            processes[index].send_signal(signal.SIGSTOP)
        time.sleep(max(0, began + SLICE - time.monotonic()))
        alive += len(live) * (time.monotonic() - began)
    seconds = time.monotonic() - start
    for process in processes.values():
        process.send_signal(signal.SIGCONT)
        process.wait()

    # A record's seconds include those for which its worker was held, so they are the time that the
    # worker spent on it.
    seen, busy, twice = set(), 0.0, 0.0
    for ledger in folder.glob("*.ledger"):
        for words in (line.split() for line in ledger.read_text().splitlines()):
            if words[0] == "unit" and len(words) == 5:
                twice += float(words[3]) * (words[1] in seen)
                busy += float(words[3])
                seen.add(words[1])
    return {
        "seconds": seconds,
        "done_twice": twice / busy,
        "over_ideal": alive / (busy - twice) - 1,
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
