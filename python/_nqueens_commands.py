"""Starts the programs that the package carries. It stands outside it, to import no NumPy."""

import os
import signal
import sys


def _carried(path: str) -> str:
    return os.path.join(os.path.dirname(__file__), "nqueens", path)


def _become(path: str) -> None:
    program = _carried(path)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])


def nqueens() -> None:
    _become("bin/nqueens")


def inarow() -> None:
    _become("bin/inarow")


def submit() -> None:
    os.environ.setdefault("NQUEENS", _carried("bin/nqueens"))
    _become("scripts/slurm/submit")


def plot() -> None:
    _become("scripts/plot")
