"""Packages that only some commands need."""

from importlib.util import find_spec

from rtsai.core.errors import RtsaiError


def require_extra(extra: str, module: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise RtsaiError(f'{purpose} needs the extra {extra!r}: pip install "rtsai[{extra}]"')
