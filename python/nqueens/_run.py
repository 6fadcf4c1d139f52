"""Runs the extension's work on another thread, so that this one stays free for Ctrl-C and a bar."""

import atexit
import dataclasses
import os
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

from . import _core

Result = TypeVar("Result")
Progress: TypeAlias = bool | Callable[[float], object]

_TICK_SECONDS = 0.1
# Stopped work saves and frees its ledger well within this. Only the making of the largest plans
# takes longer, and is left to end by itself.
_PATIENCE_SECONDS = 0.8
_left_to_end: set[threading.Thread] = set()
_at_work: dict[threading.Thread, _core.Watch] = {}
_exiting = threading.Event()
os.register_at_fork(after_in_child=_at_work.clear)


@atexit.register
def _wind_up() -> None:
    """Only the work of daemon threads is left by now. It stops, and saves its ledgers."""
    _exiting.set()
    left = _at_work.copy()
    for watch in left.values():
        watch.stop()
    for thread in left:
        if thread.is_alive():
            thread.join()


def _leave_if_exiting() -> None:
    if _exiting.is_set() and threading.current_thread().daemon:
        raise SystemExit  # which ends a thread without a word


def from_json(kind: type[Result], keys: dict[str, Any], **others: Any) -> Result:
    """The dataclass with the values of the JSON keys that it has fields for, or with the others."""
    values = {field.name: keys.get(field.name) for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    for name, value in values.items():
        if name.endswith("count") and value is not None:
            values[name] = int(value)  # JSON has it as text
    return kind(**values | others)


def is_wanted(progress: Progress) -> bool:
    return callable(progress) or bool(progress)


@contextmanager
def _listener(progress: Progress, label: str) -> Iterator[Callable[[float], object]]:
    if callable(progress) or not progress:
        yield progress if callable(progress) else lambda _: None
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


def run(
    work: Callable[[_core.Watch], Result], progress: Progress = False, label: str = ""
) -> Result:
    """Returns what the work does. The label is for a bar."""
    for stopped in list(_left_to_end):
        stopped.join()  # it may hold the ledger that this work needs
        _left_to_end.discard(stopped)
    watch = _core.Watch()
    future: Future[Result] = Future()

    def body() -> None:
        try:
            if future.set_running_or_notify_cancel():
                future.set_result(work(watch))
        except BaseException as error:
            future.set_exception(error)
        finally:
            del _at_work[thread]

    with _listener(progress, label) as show:
        show(0.0)
        thread = threading.Thread(target=body, name="nqueens")
        _at_work[thread] = watch
        try:
            _leave_if_exiting()
            thread.start()
            while True:
                has_ended = bool(wait([future], _TICK_SECONDS).done)
                _leave_if_exiting()
                for text in watch.take_warnings():
                    warnings.warn(text, RuntimeWarning, stacklevel=3)
                if has_ended:
                    break
                show(watch.fraction)
        except BaseException:
            watch.stop()
            future.cancel()  # a thread that is still starting cannot be waited for
            if thread.is_alive():
                _left_to_end.add(thread)
                thread.join(_PATIENCE_SECONDS)
            raise
        result = future.result()
        show(1.0)
        return result
