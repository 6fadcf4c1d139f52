"""The package's own exceptions."""


class MismatchError(RuntimeError):
    """A check has rejected a total: it is not the published one, or records disagree."""


class TooLittleMemoryError(MemoryError, ValueError):
    """The request needs more memory than the process may use. None of it has been done."""
