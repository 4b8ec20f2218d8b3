"""What a patch changed: in the rules, in the verdicts and in the figures."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from rtsai.lab.balance.verdicts import DUEL_ERROR
from rtsai.lab.match.account import counted

Data = dict[str, Any]

SHARE_STEP = 0.1
"""A smaller change in a type's share of the spending is not listed."""


def comparison(before: Data, after: Data, old_rules: object, rules: object) -> Data:
    old, new = ({_key(each): each for each in study["verdicts"]} for study in (before, after))
    worse = [each for key, each in new.items() if key not in old or _is_beyond(each, old[key])]
    better = [each for key, each in old.items() if key not in new]
    changes = list(_changes(old_rules, rules, ""))
    name = before["rules"]
    return {
        "summary": [
            f"Since {name}, {counted(len(changes), 'field')} of the rules changed.",
            *dict.fromkeys(f"Worse: {each['text']}" for each in worse),
            *dict.fromkeys(f"No longer shown: {each['text']}" for each in better),
            *["No verdict is worse."] * (not worse),
        ],
        "changes": changes,
        "worse": worse,
        "better": better,
        "figures": list(_figures(before, after)),
        "before": before,
    }


def shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    return "not set" if value is None else json.dumps(value, ensure_ascii=False).strip('"')


def _key(verdict: Data) -> tuple[str, ...]:
    return verdict["kind"], verdict["subject"], verdict["is"], verdict["map"]


def _is_beyond(verdict: Data, old: Data) -> bool:
    low, high = old["interval"]
    return bool(verdict["figure"] > high if verdict["is"] == "strong" else verdict["figure"] < low)


def _changes(old: object, new: object, field: str) -> Iterator[Data]:
    """A field that is absent, or at its default, is None."""
    before, after = _by_name(old), _by_name(new)
    if before is not None and after is not None:
        for key in {**before, **after}:
            yield from _changes(before.get(key), after.get(key), f"{field}.{key}".lstrip("."))
    elif old != new:
        yield {"field": field, "from": old, "to": new}


def _by_name(value: object) -> Mapping[str, object] | None:
    """A list's entries go by their ids, so that one that is added does not shift the rest."""
    if isinstance(value, list) and all(isinstance(each, dict) and "id" in each for each in value):
        return {each["id"]: each for each in value} or None
    return value if isinstance(value, Mapping) else None


def _figures(before: Data, after: Data) -> Iterator[Data]:
    """The scores of the seats and races, and the units' figures that moved."""
    for kind in ("race", "seat"):
        old = {row["subject"]: row for row in before[f"{kind}s"] if not row["map"]}
        for row in after[f"{kind}s"]:
            if not row["map"] and (tally := old.get(row["subject"])):
                low, high = tally["interval"]
                sure = not low <= row["score"] <= high
                yield _figure(kind, row["subject"], "score", tally["score"], row["score"], sure)
    units = {row["id"]: row for row in before["units"]}
    for row in after["units"]:
        was = units.get(row["id"], {})
        worths = was.get("worth"), row["worth"]
        if all(worths) and max(worths) / min(worths) > DUEL_ERROR:
            yield _figure("unit", row["id"], "worth", worths[0], worths[1], sure=True)
        shares = was.get("share"), row["share"]
        if None not in shares and max(shares) - min(shares) >= SHARE_STEP:
            yield _figure("unit", row["id"], "share", shares[0], shares[1], sure=False)


def _figure(kind: str, subject: str, figure: str, old: float, new: float, sure: bool) -> Data:
    """It is `sure` if the matches' luck does not explain the change."""
    return {
        "kind": kind,
        "subject": subject,
        "figure": figure,
        "from": old,
        "to": new,
        "sure": sure,
    }
