"""Filling in a subtree's parameters, each of which its body writes as `$NAME`."""

import re
from collections.abc import Mapping

from attrs import evolve

from rtsai.core.located import DocumentError, Located
from rtsai.core.scalars import BOOLEANS

_PARAMETER = re.compile(r"\$([^\W\d]\w*+)(?![.-]\w)")


def filled(body: Located, values: Mapping[str, Located]) -> Located:
    """A value that stands alone may be of any kind, and keeps the place where it was written."""
    if isinstance(body.value, list):
        return evolve(body, value=[filled(entry, values) for entry in body.value])
    if isinstance(body.value, dict):
        if (switch := body.get("enabled")) and (on := _is_on(switch, values)) is not None:
            # What a node says is not read while it is off, since it may lack a value.
            if not on:
                return Located({"enabled": Located(False), "each": Located([])}, body.place)
            setting = values[switch.value.rpartition("$")[2]]
            body = body.with_key("enabled", evolve(setting, value=True))
        entries = body.value.items()
        return evolve(body, value={_in_text(k, v, values): filled(v, values) for k, v in entries})
    if not (isinstance(body.value, str) and "$" in body.value):
        return body
    if body.value.startswith("$") and body.value[1:] in values:
        return values[body.value[1:]]
    return evolve(body, value=_in_text(body.value, body, values))


def _is_on(switch: Located, values: Mapping[str, Located]) -> bool | None:
    """For `$NAME` or `not $NAME`: a parameter is on unless it is false, 0, empty or left out."""
    before, _, name = str(switch.value).rpartition("$")
    if name not in values or before.strip() not in ("", "not"):
        return None
    value = values[name].value
    on = bool(value) and BOOLEANS.get(str(value).casefold(), str(value).strip("0.") != "")
    return on != bool(before.strip())


def _in_text(text: str, at: Located, values: Mapping[str, Located]) -> str:
    def spelled(found: re.Match[str]) -> str:
        if found[1] not in values:
            return found[0]  # It is a variable.
        if not isinstance(value := values[found[1]].value, str | int | float):
            raise DocumentError.at(
                at.place, f"{found[0]} is used within text, so it must be one value"
            )
        return str(value)

    return _PARAMETER.sub(spelled, text)
