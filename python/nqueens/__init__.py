"""Counts, lists and finds the solutions of the N-queens problem.

>>> import nqueens
>>> nqueens.count(12)
14200

`nqueens.inarow` plays N-in-a-row games in bulk.

Every function works on all cores and without the GIL, and Ctrl-C ends it. A square is a
pair (row, column), counted from 0 at the top left. Bad arguments raise ValueError.
"""

from . import _core, inarow
from ._audit import Audit, audit
from ._counting import Estimate, count, count_by_column, estimate, gpus
from ._errors import MismatchError, TooLittleMemoryError
from ._ledgers import LedgerStatus, PlanStatus, Status, count_shard, merge, status
from ._solutions import Columns, check, iter_solutions, read_board, solutions, solve

__version__: str = _core.version

__all__ = [
    "Audit",
    "Columns",
    "Estimate",
    "LedgerStatus",
    "MismatchError",
    "PlanStatus",
    "Status",
    "TooLittleMemoryError",
    "audit",
    "check",
    "count",
    "count_by_column",
    "count_shard",
    "estimate",
    "gpus",
    "inarow",
    "iter_solutions",
    "merge",
    "read_board",
    "solutions",
    "solve",
    "status",
]

# Tracebacks and pickles then name no private module.
for _name in __all__:
    if _name != "inarow":
        globals()[_name].__module__ = __name__
