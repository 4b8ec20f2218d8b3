"""Numbers, times, shares and booleans, as people type them. Each raises ValueError with a cause."""

import math
import re
from contextlib import suppress

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[+-]?[\d:]+,\d+ ?%?")
_CLOCK = re.compile(r"(?:(\d{1,3}):(?=[0-5]\d:))?(\d{1,5}):([0-5]\d(?:\.\d+)?)")
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LARGEST = 2**64
"""Sums and products of numbers up to this stay finite."""


def shown(value: object) -> str:
    """A value as a message names it."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a mapping"
    if value is None:
        return "nothing"
    spelled = str(value)
    return repr(spelled if len(spelled) <= 40 else spelled[:40] + "...")


def text(value: object) -> str:
    if not isinstance(value, (str, int, float)) or isinstance(value, bool):
        raise ValueError(f"must be text, not {shown(value)}")
    return str(value)


def boolean(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and (known := BOOLEANS.get(value.strip().casefold())) is not None:
        return known
    raise ValueError(f"must be true or false, not {shown(value)}")


def number(value: object, allowed: str = "a number") -> float:
    if isinstance(value, str):
        spelled = value.strip().replace("\N{MINUS SIGN}", "-")
        if _DECIMAL_COMMA.fullmatch(spelled):
            raise ValueError(
                f"{shown(spelled)} has a decimal comma; write {spelled.replace(',', '.')}, "
                "and thousands without a separator"
            )
        if _NUMBER.fullmatch(spelled):
            value = float(spelled)
    if not isinstance(value, (int, float)) or isinstance(value, bool) or value != value:
        raise ValueError(f"must be {allowed}, not {shown(value)}")
    if abs(value) > _LARGEST:
        raise ValueError(f"must be {allowed}, and this is too large")
    return float(value)


def whole(value: object) -> int:
    amount = number(value, "a whole number")
    if not amount.is_integer():
        raise ValueError(f"must be a whole number, not {shown(value)}")
    with suppress(ValueError):  # An id may have more digits than a float keeps.
        return int(str(value))
    return int(amount)


def seconds(value: object) -> float:
    if isinstance(value, str) and (clock := _CLOCK.fullmatch(value.strip())):
        return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3])
    return number(value, "a time such as 210 or 3:30")


def share(value: object) -> float:
    allowed = "a share such as 0.65 or 65%"
    if isinstance(value, str) and value.rstrip().endswith("%"):
        return number(value.rstrip()[:-1], allowed) / 100
    return number(value, allowed)


def scalar(value: object) -> bool | float | str:
    """Whatever the value reads as, for a field that has no one type."""
    if isinstance(value, str) and not _DECIMAL_COMMA.fullmatch(value.strip()):
        for parse in (boolean, seconds, share):
            with suppress(ValueError):
                return parse(value)
        return value
    return value if isinstance(value, bool) else number(value, "a number, text, true or false")


def clock(time: float) -> str:
    """Match seconds as `3:30`."""
    minutes, rest = divmod(math.floor(time), 60)
    return f"{minutes}:{rest:02}"
