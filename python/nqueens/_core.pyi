"""The extension, from src/bindings/python/. A result comes as a dict, or as the program's JSON."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

version: str
max_queens: int
max_drawn: int
max_side: int

class Watch:
    @property
    def fraction(self) -> float: ...
    def stop(self) -> None: ...
    def take_warnings(self) -> list[str]: ...

class Puzzle:
    def __init__(
        self, n: int, place: list[tuple[int, int]], block: list[tuple[int, int]], /
    ) -> None: ...

class CountOptions:
    solver: str
    isa: str
    device: str
    threads: int
    memory: int
    plan: int
    unique: bool
    by_column: bool
    def record(self, ledger: bytes, shard: int, shards: int, /) -> None: ...
    def join(self, campaign: bytes, /) -> None: ...

class AuditRequest:
    def __init__(
        self,
        method: str,
        sample: str | None,
        seed: int | None,
        units: list[int],
        seconds: float | None,
        options: CountOptions,
        /,
    ) -> None: ...

class Match:
    def __init__(
        self,
        width: int,
        height: int,
        k: int | None,
        rule: str,
        gravity: bool,
        first: str,
        second: str,
        seed: int,
        position: list[tuple[int, int]],
        /,
    ) -> None: ...

def available_memory() -> int: ...
def gpus() -> list[str]: ...
def count(
    puzzle: Puzzle, options: CountOptions, seconds: float | None, watch: Watch, /
) -> tuple[int | None, list[int]] | None: ...
def count_briefly(puzzle: Puzzle, options: CountOptions, /) -> int: ...
def estimate(puzzle: Puzzle, seconds: float, options: CountOptions, watch: Watch, /) -> str: ...
def fewest_solutions(
    puzzle: Puzzle, options: CountOptions, room: float, watch: Watch, /
) -> float: ...
def fill_solutions(
    puzzle: Puzzle, options: CountOptions, after: list[int], rows: NDArray[np.int8], watch: Watch, /
) -> int: ...
def fill_solution(puzzle: Puzzle, threads: int, columns: NDArray[Any], watch: Watch, /) -> bool: ...
def read_board(path: bytes, /) -> list[int]: ...
def check(rows: NDArray[np.int32], verdicts: NDArray[np.bool_], /) -> None: ...
def draw(columns: list[int], puzzle: Puzzle, /) -> str | None: ...
def merge(ledgers: list[bytes], output: bytes | None, plan: int, watch: Watch, /) -> int | None: ...
def status(ledgers: list[bytes], watch: Watch, /) -> tuple[str, list[str], str]: ...
def audit(path: bytes, request: AuditRequest, watch: Watch, /) -> tuple[str, str]: ...
def selfplay(
    match: Match, games: int, isa: str, threads: int, watch: Watch, /
) -> dict[str, Any]: ...
def fill_games(
    match: Match,
    start: int,
    moves: NDArray[np.int16],
    lengths: NDArray[np.int16],
    results: NDArray[np.int8],
    isa: str,
    threads: int,
    watch: Watch,
    /,
) -> None: ...
def rollouts(
    match: Match,
    positions: NDArray[np.int16],
    games: int,
    tallies: NDArray[np.int64],
    isa: str,
    threads: int,
    watch: Watch,
    /,
) -> None: ...
