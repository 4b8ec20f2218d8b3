"""Findings about a plan's fights: bad odds and the wrong units."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from attrs import evolve

from rtsai.core.scalars import clock
from rtsai.lab.match.account import counted
from rtsai.lab.report.evidence import Evidence, Finding, Span
from rtsai.lab.report.fights import Side, listed, price_of
from rtsai.lab.report.remedies import Remedy, change
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.view.fights import outcome, outcome_in_the_open

BAD_ODDS = 0.8
LEAST_LOSSES = 3
"""A fight in which fewer fighting units and buildings were lost is too small to learn from."""
POOR_MIX = 0.95
"""The odds, against the enemy's mix at the same price, below which a mix is poor."""
BETTER_TYPE = 1.25
"""A type is named only if its odds are this many times as high, and a win."""


def lost_fights(case: Evidence) -> Iterator[Finding]:
    """Those lost as predicted, in attack and otherwise, and the rest if the costliest is one."""
    lost = _defeats(case)
    odds = [(side, _odds(case, side)) for side in lost]
    foreseen = [side for side, each in odds if each is not None and each < BAD_ODDS]
    if attacks := [side for side in foreseen if _is_attack(case, side)]:
        title = f"Lost {_some(attacks, 'an attack')} that it was predicted to lose"
        yield _finding(case, "badAttack", title, attacks, _fall_back)
    if others := [side for side in foreseen if side not in attacks]:
        title = f"Lost {_some(others, 'a fight')} that it was predicted to lose"
        yield _finding(case, "badOdds", title, others, _of_another)
    rest = [side for side in lost if side not in foreseen]
    if rest and _costliest(case, lost) in rest and (rest[1:] or case.history.defeated_at):
        fair = all(each is not None for side, each in odds if side in rest)
        title = f"Lost {_some(rest, 'a fight')}{' that began at fair odds' * fair}"
        yield _finding(case, "lostFights", title, rest, lambda *_: Remedy())


def _costliest(case: Evidence, sides: list[Side]) -> Side:
    return min(sides, key=lambda side: side.gain(case.rules))


def _some(sides: list[Side], one: str) -> str:
    return counted(len(sides), one.split()[1]) if sides[1:] else one


def _finding(
    case: Evidence,
    key: str,
    title: str,
    sides: list[Side],
    explain: Callable[[Evidence, Side], Remedy],
) -> Finding:
    """It tells of the costliest, and a click on it goes there."""
    worst = _costliest(case, sides)
    remedy = explain(case, worst)
    remedy = evolve(remedy, cause=f"{_story(case, worst)} {remedy.cause}".strip())
    return evolve(case.finding(key, title, remedy, map(_span, sides), True), at=worst.start)


def _defeats(case: Evidence) -> list[Side]:
    """The fights that cost more than they won, unless it lived and the others made up for them."""
    rules = case.rules
    if case.history.defeated_at is None and sum(side.gain(rules) for side in case.fights) >= 0:
        return []

    def losses(side: Side) -> int:
        buildings = (each for each in side.lost if each.type in rules.buildings)
        return len({each.id for each in (*_armed(case, side.lost), *buildings)})

    return [side for side in case.fights if side.is_defeat(rules) and losses(side) >= LEAST_LOSSES]


def _armed(case: Evidence, entities: Iterable[Entity]) -> list[Entity]:
    def fights(entity: Entity) -> bool:
        kind = case.rules.types[entity.type]
        armed = kind.dps > 0 and entity.progress >= 1
        return armed and (kind.role != "worker" or entity.order in ("attack", "attackMove"))

    return list(filter(fights, entities))


def _odds(case: Evidence, side: Side) -> float | None:
    """As the fight began. If one side had nobody there yet, nothing was predicted."""
    there = _armed(case, side.opening)
    own, theirs = side.own(there), side.theirs(there)
    return outcome(case.rules, own + side.helpers(there), theirs).odds if own and theirs else None


def _story(case: Evidence, side: Side) -> str:
    there = _armed(case, side.opening)
    own, helpers, theirs = side.own(there), side.helpers(there), side.theirs(there)
    toll = f"lost {_toll(case, side.lost)}, and killed {_toll(case, side.killed)}."
    everyone = side.theirs(_armed(case, side.present.values()))
    if (odds := _odds(case, side)) is None:
        against = f", against {listed(everyone)}," if everyone else ""
        return f"From {clock(side.start)}{against} it {toll}"
    ours = listed(own) + (f" and its allies' {listed(helpers)}" if helpers else "")
    start = f"At {clock(side.start)}, {ours} met {listed(theirs)}: odds of {odds:.1f} to 1."
    if late := [enemy for enemy in everyone if enemy not in theirs]:
        start += f" The enemy was joined by {listed(late)}."
    return f"{start} It {toll}"


def _toll(case: Evidence, dead: list[Entity]) -> str:
    nouns = Counter("building" if e.type in case.rules.buildings else "unit" for e in dead)
    return " and ".join(counted(nouns[n], n) for n in sorted(nouns, reverse=True)) or "nothing"


def _squad(case: Evidence, side: Side) -> dict[str, Any] | None:
    own = side.own(_armed(case, side.opening))
    return case.history.squad_with([unit.id for unit in own], side.start)


def _is_attack(case: Evidence, side: Side) -> bool:
    """A fight that a wave begins, and that then overruns its base, is no attack."""
    squad, overrun = _squad(case, side), any(e.type in case.rules.buildings for e in side.lost)
    return bool(squad and (squad["kind"], squad["phase"]) == ("wave", "active")) and not overrun


def _fall_back(case: Evidence, side: Side) -> Remedy:
    """Keep its attacks out of the fights that they would lose. A landing has nowhere to go."""
    if side.landed:
        return Remedy("They had come by transport.")
    nodes = case.plan.tree.walk(("tree",)) if case.plan.tree else ()
    if own := [(*path, "retreat") for path, node in nodes if "retreat" in node.given]:
        return Remedy(about=own[-1])  # It overrides the plan's field.
    return change("retreat", 1) if (case.plan.retreat or 0) < 1 else Remedy(about=("retreat",))


def _of_another(case: Evidence, side: Side) -> Remedy:
    squad = _squad(case, side)
    if squad and (planned := case.planned(squad)):
        return Remedy(f"They were the squad {squad['name']}.", (*planned[1], "units"))
    near = (now.soldiers for now in case.history.economies if abs(now.at - side.start) <= 1)
    soldiers, cap = max(near, default=0), case.plan.army_cap
    if soldiers > 2 * len(side.own(_armed(case, side.opening))):
        return Remedy("Most of its soldiers were elsewhere.")
    if cap is not None and soldiers >= cap:
        return Remedy("Its army was at its cap.", ("armyCap",))
    return Remedy()


def wrong_units(case: Evidence) -> Iterator[Finding]:
    """Its mix would lose to the enemy's even at the same price, and another type would win."""
    rules, lost = case.rules, _defeats(case)
    ours, theirs = Counter[str](), Counter[str]()
    for side in lost:
        there = [unit for unit in side.present.values() if unit.type in rules.fighters]
        ours.update(unit.type for unit in side.own(there))
        theirs.update(unit.type for unit in side.theirs(there))
    if not (price_of(ours, rules) and price_of(theirs, rules)):
        return
    price = price_of(theirs, rules) / len(lost)

    def bought(mix: Mapping[str, int]) -> dict[str, float]:
        return {id: count * price / price_of(mix, rules) for id, count in mix.items()}

    def odds_of(mix: Mapping[str, int]) -> float:
        return outcome_in_the_open(rules, bought(mix), bought(theirs)).odds

    others = [(odds_of({id: 1}), id) for id in _trainable(case, ours)]
    odds, (best_odds, best) = odds_of(ours), max(others, default=(0, ""))
    if odds >= POOR_MIX or best_odds < max(1, BETTER_TYPE * odds):
        return
    [(own, _)], [(enemy, _)] = ours.most_common(1), theirs.most_common(1)
    title = f"The wrong units: mostly {own} against mostly {enemy}"
    cause = f"For the same price, its mix has odds of {odds:.1f}, and {best} has {best_odds:.1f}."
    had = {id for now in case.history.economies if now.at <= lost[0].start for id in now.buildings}
    if missing := rules.missing(best, had | {*rules.workers}, case.history.race):
        cause += f" By {clock(lost[0].start)} it had no {' and no '.join(missing)} to train one."
    yield case.finding("wrongUnits", title, Remedy(cause, ("army",)), map(_span, lost), combat=True)


def _trainable(case: Evidence, had: Iterable[str]) -> list[str]:
    """A ship is no answer to a fight on land."""
    rules, ways = case.rules, {"ground", "air", *(case.rules.types[id].moves for id in had)}
    own = (id for id in rules.fighters if id in rules.of_race(case.history.race))
    priced = (id for id in own if rules.makers[id] and price_of({id: 1}, rules))
    return [id for id in priced if rules.types[id].moves in ways]


def _span(side: Side) -> Span:
    return side.start, side.end
