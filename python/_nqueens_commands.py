"""Starts the programs that the package carries. It stands outside it, to import no NumPy."""

import os
import signal
import sys


def _become(name: str) -> None:
    program = os.path.join(os.path.dirname(__file__), "nqueens", "bin", name)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])


def nqueens() -> None:
    _become("nqueens")


def inarow() -> None:
    _become("inarow")
