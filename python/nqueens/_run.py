"""Runs the extension's work on another thread, so that this one stays free for Ctrl-C and a bar."""

import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

from . import _core

Result = TypeVar("Result")

_TICK_SECONDS = 0.1
# Stopped work saves and frees its ledger well within this. Only the making of the largest plans
# takes longer, and is left to end by itself.
_PATIENCE_SECONDS = 0.8
_left_to_end: set[threading.Thread] = set()


@contextmanager
def _bar(label: str | None) -> Iterator[Callable[[float], None]]:
    if label is None:
        yield lambda _: None
        return
    from tqdm.auto import tqdm  # it takes longer to import than most calls do to run

    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(desc=label, total=1.0, smoothing=0, bar_format=layout) as bar:

        def show(fraction: float) -> None:
            if bar.n == 0 < fraction < 1:  # what a ledger held says nothing of the pace
                bar.reset()
                bar.initial = fraction
            bar.n = fraction
            bar.refresh()

        yield show


def run(work: Callable[[_core.Watch], Result], label: str | None = None) -> Result:
    """Returns what the work does. With a label it shows a bar."""
    for stopped in list(_left_to_end):
        stopped.join()  # it may hold the ledger that this work needs
        _left_to_end.discard(stopped)
    watch = _core.Watch()
    future: Future[Result] = Future()

    def body() -> None:
        try:
            future.set_result(work(watch))
        except BaseException as error:
            future.set_exception(error)

    with _bar(label) as show:
        thread = threading.Thread(target=body, name="nqueens")
        try:
            thread.start()
            while True:
                has_ended = bool(wait([future], _TICK_SECONDS).done)
                for text in watch.take_warnings():
                    warnings.warn(text, RuntimeWarning, stacklevel=3)
                if has_ended:
                    break
                show(watch.fraction)
        except BaseException:
            watch.stop()
            if thread.is_alive():
                _left_to_end.add(thread)
                thread.join(_PATIENCE_SECONDS)
            raise
        result = future.result()
        show(1.0)
        return result
