"""What is too strong, too weak or never used, in sentences that say how sure that is."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import frozen

from rtsai.lab.balance.sides import is_in_doubt, leaning
from rtsai.lab.balance.units import Row
from rtsai.lab.match.account import counted
from rtsai.lab.tournament.scores import CONFIDENCE, Tally
from rtsai.lab.tournament.verdict import listed
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import Rules

FAR_OFF, OFF = 2.0, 1.4
"""A worth that is off by the first factor is enough. The second needs the matches to agree."""
SPECIALIST_OFF = 3.0
"""A specialist may be poor in a charge, but not by this factor."""
COUNTER = 1.15
"""A type counters one against which it is worth this much."""
MOSTLY, RARELY = 0.5, 0.1
"""Shares of what was spent on soldiers."""
DUEL_ERROR = 1.1
"""The factor by which a worth may differ between two measures."""
MOST_NAMED = 8


@frozen
class Verdict:
    kind: str
    subject: str
    leans: str
    sure: bool
    """Whether it is proved, or only likely."""
    text: str
    figure: float = 0
    """A score for a race or a seat, and a worth for a unit."""
    interval: Sequence[float] = (0, 0)
    map: str | None = None

    def row(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "subject": self.subject,
            "is": self.leans,
            "map": self.map,
            "sure": self.sure,
            "figure": self.figure,
            "interval": list(self.interval),
            "text": self.text,
        }


def verdicts(sides: dict[str, Any], units: Sequence[Row], rules: Rules) -> list[Verdict]:
    found = [*_of_sides("race", sides["races"]), *_of_sides("seat", sides["seats"])]
    of_units = filter(None, (_of_a_unit(row, rules) for row in units))
    return [*found * sides["racesChangedSeats"], *sorted(of_units, key=lambda each: each.leans)]


def remarks(sides: dict[str, Any], units: Sequence[Row], found: Sequence[Verdict]) -> Iterator[str]:
    """What the matches leave open, and what they never saw."""
    if not sides["racesChangedSeats"]:
        yield "The races did not change seats, so the matches cannot tell a race from a seat."
    for kind in ("race", "seat") * sides["racesChangedSeats"]:
        rows = [row for row in sides[f"{kind}s"] if row["map"] is None]
        if rows and not any(each.kind == kind for each in found):
            best = max(rows, key=lambda row: row["score"])
            doubt = " That may be chance, and more --games would tell." * is_in_doubt(best)
            yield f"No {kind} is shown to be favoured: {best['subject']} {_scores(best)}.{doubt}"
    if not any(each.kind == "unit" for each in found):
        yield "No unit is shown to be too strong or too weak."
    if unused := [row["id"] for row in units if not row["made"] and not row["obstacle"]]:
        more = [f"{len(unused) - MOST_NAMED} more"] * (len(unused) > MOST_NAMED)
        yield f"Never made: {listed([*unused[:MOST_NAMED], *more])}."


def _of_sides(kind: str, rows: Sequence[Row]) -> Iterator[Verdict]:
    """One map is named only for what does not hold of them all."""
    everywhere = {(row["subject"], leaning(row)) for row in rows if row["map"] is None}
    for row in rows:
        name, map = row["subject"], row["map"]
        if not (leans := leaning(row)) or (map and (name, leans) in everywhere):
            continue
        where = f" on {map}" if map else ""
        if rival := next(
            (r for r in rows if (r["subject"], r["map"]) == (row["against"], map)), {}
        ):
            ahead = row if leans == "strong" else rival  # The two verdicts share a sentence.
            claim = f"{ahead['subject']} is favoured over {ahead['against']}"
        else:
            ahead, claim = row, f"{name} is too {leans}"
        text = f"The {kind} {claim}{where}: it {_scores(ahead)}."
        yield Verdict(kind, name, leans, True, text, row["score"], row["interval"], map)


def _scores(score: Tally) -> str:
    low, high = score["interval"]
    games = counted(score["games"], "match")
    games += f", of which {score['distinct']} distinct" * (score["distinct"] < score["games"])
    return (
        f"scores {score['score']:.2f} in {games} ({low:.2f} to {high:.2f}, {CONFIDENCE:.0%} sure)"
    )


def _of_a_unit(row: Row, rules: Rules) -> Verdict | None:
    id, kind, worth = row["id"], rules.types[row["id"]], row["worth"]

    def verdict(leans: str, sure: bool, why: str) -> Verdict:
        text = f"{id} is {'' if sure else 'probably '}too {leans}: {why}."
        figure = worth or 0
        interval = round(figure / DUEL_ERROR, 2), round(figure * DUEL_ERROR, 2)
        return Verdict("unit", id, leans, sure, text, figure, interval)

    if row["obstacle"]:
        return Verdict("unit", id, "weak", True, f"{id} can never be made: {row['obstacle']}.")
    ban = row["banned"] and leaning(row["banned"])
    if ban == "strong":
        why = f"a side that never makes it {_scores(row['banned'])}"
        if worth and worth > 1 / COUNTER:
            doubt = "It holds its own in duels, so the fault may be in how it is used"
            return verdict("weak", False, f"{why}. {doubt}")
        return verdict("weak", True, why)
    if ban == "weak" and _is_only_an_upgrade(kind, rules):
        return verdict("strong", False, f"a side without it {_scores(row['banned'])}")
    if kind.role != "soldier":
        return None
    if not kind.dps:
        is_useless = not (row["made"] or _serves(kind) or _is_a_scout(kind, rules))
        return verdict("weak", False, "it has no weapon and no other use") if is_useless else None
    rivals = {other: n for other, n in row["rivals"].items() if other != id}
    if not rivals:
        return None
    share, is_plain = row["share"], not _is_a_specialist(kind, rules)
    against = listed(list(rivals)) if len(rivals) <= MOST_NAMED // 2 else "the usual soldiers"
    is_played = not row["predicted"]
    why = f"against {against} it is {'' if is_played else 'predicted to be '}worth"
    why += f" {worth:.2g} times its price"
    why += "" if share is None else f", and it takes {share:.0%} of the spending on soldiers"
    mostly, rarely = share is not None and share >= MOSTLY, share is not None and share < RARELY
    has_counter = min(rivals.values()) <= 1 / COUNTER
    if ban == "weak" and mostly:
        why = f"it takes {share:.0%} of the spending on soldiers, and a side without it"
        return verdict("strong", not has_counter, f"{why} {_scores(row['banned'])}")
    if not has_counter and ((worth >= FAR_OFF and is_plain) or (worth >= OFF and mostly)):
        return verdict("strong", worth >= FAR_OFF and mostly and is_played, why)
    if max(rivals.values()) < COUNTER and not _serves(kind):  # It counters nothing.
        far_off = worth <= 1 / (FAR_OFF if is_plain else SPECIALIST_OFF)
        if (far_off and (is_plain or rarely)) or (worth <= 1 / OFF and is_plain and rarely):
            return verdict("weak", far_off and is_plain and rarely and is_played, why)
    return None


def _is_only_an_upgrade(kind: EntityType, rules: Rules) -> bool:
    """A ban on a technology that unlocks other types bans those too."""
    return bool(kind.improves) and not any(kind.id in k.requires for k in rules.types.values())


def _serves(kind: EntityType) -> bool:
    """Whether it is bought for something that no duel shows."""
    at_home = kind.gathers, kind.makes, kind.provides, kind.gives, kind.income, kind.repairs
    return any((kind.abilities, kind.carries, kind.detects, *at_home))


def _is_a_scout(kind: EntityType, rules: Rules) -> bool:
    others = [rules.types[id] for id in rules.units if id != kind.id]
    faster = all(kind.speed > other.speed for other in others)
    return faster or kind.moves == "air" or all((kind.sight or 0) > (o.sight or 0) for o in others)


def _is_a_specialist(kind: EntityType, rules: Rules) -> bool:
    """Whether a charge on open ground shows only a part of it, so that the matches must agree."""
    is_siege = kind.min_range or any(rules.bonus(kind.id, id) > 1 for id in rules.buildings)
    unusual = kind.hidden or kind.limit or kind.moves != "ground" or kind.splash
    armed = (id for id in rules.soldiers if rules.types[id].dps and id != kind.id)
    is_immune = any(rules.damage(kind.id, id) and not rules.damage(id, kind.id) for id in armed)
    return bool(is_siege or unusual or is_immune or _serves(kind))
