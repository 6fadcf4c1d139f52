"""What Python adds to the library's time. It needs the package and the two commands.

With the argument `rollouts` it gives only their rate, beside that of games in bulk.

Each figure is a median of rounds in which the contestants take turns.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np

import nqueens
from nqueens import inarow

ROUNDS = 21
GAMES = 10**6
POSITIONS, GAMES_FROM_EACH = 100_000, 100


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    del result  # freeing an array is no part of making it
    return seconds


def own_seconds(command: str) -> float:
    """What a command says that its work took, without starting and ending its process."""
    row = json.loads(subprocess.check_output([*command.split(), "--json", "-q"]))
    return float(row["seconds"])


def compare(name: str, work: Callable[[], object], command: str) -> None:
    pairs = []
    for _ in range(ROUNDS):
        work()  # a virtual machine takes back idle memory, and is slow to return it
        pairs.append((timed(work), own_seconds(command)))
    ratio = median(ours / theirs for ours, theirs in pairs)
    print(f"{name}: {median(ours for ours, _ in pairs):.3f} s, {ratio:.2f} times `{command}`")


def compare_rollouts(threads: int | None) -> None:
    """The positions are random games of Connect Four, each cut at a random move before its end."""
    match: dict[str, Any] = {"size": (7, 6), "k": 4, "gravity": True, "threads": threads}
    batch = inarow.games(games=POSITIONS, **match)
    cuts = np.random.default_rng(0).integers(batch.lengths)
    positions = np.where(np.arange(7 * 6) < cuts[:, None], batch.moves, np.int16(-1))
    games = POSITIONS * GAMES_FROM_EACH
    rollouts = partial(inarow.rollouts, positions, games=GAMES_FROM_EACH, seed=1, **match)
    bulk = partial(inarow.selfplay, games=games, **match)
    pairs = [(games / timed(rollouts), games / timed(bulk)) for _ in range(ROUNDS)]
    print(
        f"rollouts, threads={threads}: {median(ours for ours, _ in pairs) / 1e6:.1f} M games/s, "
        f"{median(ours / theirs for ours, theirs in pairs):.2f} times "
        f"the {median(theirs for _, theirs in pairs) / 1e6:.1f} M games/s in bulk"
    )


def main() -> None:
    compare_rollouts(threads=1)
    compare_rollouts(threads=None)
    if sys.argv[1:] == ["rollouts"]:
        return
    nqueens.count(8)
    print(f"count(8): {1e3 * median(timed(lambda: nqueens.count(8)) for _ in range(1000)):.3f} ms")
    compare("count(18)", lambda: nqueens.count(18), "nqueens count 18")
    bench = f"inarow bench --engine buffer --size 15 --games {GAMES} --repeat 1 -t"
    compare("games, 1 thread", lambda: inarow.games(15, GAMES, threads=1), f"{bench} 1")
    compare("games, 2 threads", lambda: inarow.games(15, GAMES, threads=2), f"{bench} 2")
    batch = inarow.games(15, GAMES)
    compare("with out=", lambda: inarow.games(15, GAMES, threads=1, out=batch), f"{bench} 1")


if __name__ == "__main__":
    main()
