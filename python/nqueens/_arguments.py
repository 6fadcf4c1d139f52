"""Checks that an argument has a form that C++ can take. The library judges its value."""

import operator
import os
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

from . import _core
from ._errors import TooLittleMemoryError

Squares: TypeAlias = Iterable[Iterable[SupportsIndex]]
Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]

MAX_INT = 2**31 - 1
MAX_UINT64 = 2**64 - 1


def whole(name: str, value: SupportsIndex, least: int = 0, most: int = MAX_INT) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise ValueError(f"{name} must be a whole number, not {value!r}") from None
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    if number > most:
        raise ValueError(f"{name} must be at most {most}, not {number}")
    return number


def or_zero(name: str, value: SupportsIndex | None, most: int = MAX_INT) -> int:
    """The library takes 0 for the default."""
    return 0 if value is None else whole(name, value, 0, most)


def word(name: str, value: str) -> str:
    if not isinstance(value, str) or not value.isascii():
        raise ValueError(f"{name} must be a name, not {value!r}")
    return value


def pair(name: str, value: Any, least: int = 0, most: int = MAX_INT) -> tuple[int, int]:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a pair of numbers, not {value!r}") from None
    return whole(f"a number of {name}", first, least, most), whole(
        f"a number of {name}", second, least, most
    )


def squares(name: str, values: Squares) -> list[tuple[int, int]]:
    if not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list of pairs (row, column), not {values!r}")
    return [pair(f"each square in {name}", value) for value in values]


def path(name: str, value: Path) -> bytes:
    try:
        encoded = os.fsencode(value)
    except TypeError:
        encoded = b""
    if not encoded or b"\0" in encoded:
        raise ValueError(f"{name} must be a file's path, not {value!r}")
    return encoded


def puzzle(n: SupportsIndex, place: Squares, block: Squares) -> _core.Puzzle:
    return _core.Puzzle(whole("n", n), squares("place", place), squares("block", block))


def count_options(
    solver: str,
    threads: int | None,
    isa: str = "auto",
    memory: int | None = None,
    plan: int | None = None,
    *,
    unique: bool = False,
) -> _core.CountOptions:
    options = _core.CountOptions()
    options.solver = word("solver", solver)
    options.threads = or_zero("threads", threads)
    options.isa = word("isa", isa)
    options.memory = or_zero("memory", memory, MAX_UINT64)
    options.plan = or_zero("plan", plan)
    options.unique = bool(unique)
    return options


def free_memory() -> int:
    """What the process may use, less what it holds."""
    with open("/proc/self/statm", "rb") as pages:
        resident = int(pages.read().split()[1])
    return max(_core.available_memory() - resident * os.sysconf("SC_PAGE_SIZE"), 0)


def require_memory(what: str, size: float, way_out: str) -> None:
    if size > (free := free_memory()):
        raise TooLittleMemoryError(
            f"{what} take at least {size / 2**30:.3g} GiB, and the process may take "
            f"{free / 2**30:.3g} GiB more; {way_out}"
        )
