"""Checks that an argument has a form that C++ can take. The library judges its value."""

import operator
import os
from collections.abc import Iterable
from numbers import Real
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import TooLittleMemoryError

Squares: TypeAlias = Iterable[Iterable[SupportsIndex]]
Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
# The size, the placed queens and the blocked squares.
Constraints: TypeAlias = tuple[int, list[tuple[int, int]], list[tuple[int, int]]]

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


def seconds(name: str, value: float) -> float:
    if not isinstance(value, Real):
        raise ValueError(f"{name} must be a number of seconds, not {value!r}")
    return float(value)


def time_limit(value: float | None) -> float | None:
    return None if value is None else seconds("time_limit", value)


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


def paths(ledgers: Path | Iterable[Path]) -> list[bytes]:
    if isinstance(ledgers, str | bytes | os.PathLike) or not isinstance(ledgers, Iterable):
        ledgers = [ledgers]
    return [path("a ledger", ledger) for ledger in ledgers]


def array(name: str, value: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except ValueError:
        raise ValueError(f"the rows of {name} must have one length") from None


def mask(allowed: ArrayLike, size: int) -> NDArray[np.bool_]:
    given = array("allowed", allowed)
    if given.shape != (size, size):
        raise ValueError(f"allowed must have the shape {size, size}, not {given.shape}")
    if given.dtype.kind not in "biuf" or np.any((given != 0) & (given != 1)):
        raise ValueError("allowed must hold only True and False, or 1 and 0")
    return given.astype(bool)


def constraints(
    n: SupportsIndex, place: Squares, block: Squares, allowed: ArrayLike | None
) -> Constraints:
    size, blocked = whole("n", n, most=_core.max_queens), squares("block", block)
    if allowed is not None:
        blocked += [(row, column) for row, column in np.argwhere(~mask(allowed, size)).tolist()]
    return size, squares("place", place), blocked


def puzzle(
    n: SupportsIndex, place: Squares, block: Squares, allowed: ArrayLike | None
) -> _core.Puzzle:
    return _core.Puzzle(*constraints(n, place, block, allowed))


def count_options(
    solver: str,
    threads: int | None,
    isa: str = "auto",
    memory: int | None = None,
    plan: int | None = None,
    *,
    unique: bool = False,
    device: str = "auto",
) -> _core.CountOptions:
    options = _core.CountOptions()
    options.solver = word("solver", solver)
    options.device = word("device", device)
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
