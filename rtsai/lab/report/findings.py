"""What held a plan back, in plain words, with the edit that cures it where one is known."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from math import inf

from attrs import evolve

from rtsai.core.located import FieldPath
from rtsai.core.scalars import clock
from rtsai.lab.report.advice import remedy_for
from rtsai.lab.report.combat import lost_fights, wrong_units
from rtsai.lab.report.delays import long_steps, poor_waves
from rtsai.lab.report.economy import Economy
from rtsai.lab.report.evidence import Evidence, Finding, Kind, seconds
from rtsai.lab.report.remedies import Remedy, change
from rtsai.lab.report.symptoms.signs import Sign, Symptom
from rtsai.skirmish.host.catalogue import EntityType

LASTING_SECONDS = 60
"""A trouble with the economy is told once it has lasted this long in all..."""
LASTING_SHARE = 0.25
"""...and for this share of the time."""
LULL_SECONDS = 5
"""A shorter pause is only the gap between two orders."""
PILE_UNITS = 6
"""Stock is a pile when it has grown by the price of this many of the costliest unit in `army`..."""
WORKERS_A_PILE_UNIT = 4
"""...or of one for each this many workers, since a large economy has more passing through."""
NEARLY_ALWAYS = 0.9


def findings_of(cases: Sequence[Evidence], symptoms: Iterable[Symptom]) -> list[Finding]:
    """Causes come ahead of their effects: a plan that lacks supply also sends short waves."""

    def found(kind: Kind, *checks: Callable[[Evidence], Iterator[Finding]]) -> list[Finding]:
        return [evolve(f, kind=kind) for case in cases for check in checks for f in check(case)]

    seen = _of_symptoms(cases, symptoms)
    return [
        *found("idle", _supply, _unused_producers, _slow_producers, _stock),
        *(finding for finding in seen if not finding.combat),
        *found("late", long_steps, poor_waves),
        *found("wrongUnits", wrong_units),
        *found("lostFights", lost_fights),
        *(finding for finding in seen if finding.combat),
    ]


def _of_symptoms(cases: Sequence[Evidence], symptoms: Iterable[Symptom]) -> list[Finding]:
    """One for each sign, which tells of its first spell. Without a plan there is no advice."""
    findings: dict[type[Sign], Finding] = {}
    for symptom in symptoms:
        sign, spans = symptom.sign, ((symptom.start, symptom.end),)
        key = sign.__name__[0].lower() + sign.__name__[1:]
        played = (c for c in cases if c.history.in_force_at(symptom.plain_at) is c.played)
        if (case := next(played, None)) is None:
            finding = Finding(key, symptom.title, spans, combat=sign.combat)
        elif remedy := remedy_for(symptom, case):
            finding = case.finding(key, symptom.title, remedy, spans, sign.combat)
        else:
            continue
        if first := findings.get(sign):
            findings[sign] = evolve(first, spans=first.spans + spans)
        else:
            findings[sign] = evolve(finding, kind=sign.kind, plain_at=symptom.plain_at)
    return list(findings.values())


def _supply(case: Evidence) -> Iterator[Finding]:
    houses = [k for k in case.types.values() if k.provides and case.plan.house in (None, k.id)]
    houses.sort(key=lambda kind: sum(kind.cost.values()))

    def avoidably(now: Economy) -> bool:
        """It is no fault of the plan's once it has no builder, or every house lacks a dry item."""
        dry = case.history.economies[0].sources - now.sources
        lacks = (any(now.stock.get(i, 0) < k.cost.get(i, 0) for i in dry) for k in houses)
        makers = {*now.buildings, *(case.rules.workers if now.workers else ())}
        buildable = any(makers.intersection(case.rules.makers[kind.id]) for kind in houses)
        return buildable and _blocked(case, now) and not all(lacks)

    spans = case.spans(avoidably, LULL_SECONDS)
    if not _lasting(case, seconds(spans)):
        return
    title = f"Blocked on supply for {clock(seconds(spans))}"
    had = {id for now in case.during(spans) for id in now.buildings}
    lacking = {
        kind.id: [id for id in kind.requires if case.types[id].role == "building" and id not in had]
        for kind in houses
    }
    house = [kind for kind in houses if not lacking[kind.id]][:1]
    margin = case.written("supplyMargin") or 0
    if houses and not house:
        first = case.rules.missing(houses[0].id, had | {*case.rules.workers}) or []
        steps = [*first, *(step for step in case.written("build") or () if step not in first)]
        remedy = change("build", steps, f"A {houses[0].id} needs a {lacking[houses[0].id][0]}.")
    elif case.plan.tree and not case.node("SupplyGuard", "SupplyAhead"):
        remedy = Remedy("Its tree has no `SupplyGuard`, which builds houses in time.", ("tree",))
    elif margin and (short := case.scarcest(spans, house, NEARLY_ALWAYS)):
        remedy = Remedy(f"It lacked the {short} for a {house[0].id}.", ("gather",))
    elif case.thinks_slowly and margin:
        remedy = case.think_faster
    else:
        more = max((kind.provides // 2 for kind in house), default=0)
        remedy = change("supplyMargin", margin + max(more, 1))
    yield case.finding("supply", title, remedy, spans)


def _unused_producers(case: Evidence) -> Iterator[Finding]:
    """Buildings that were paid for, though `army` names nothing that they train."""
    needed = {need for kind in case.types.values() for need in kind.requires}
    for id in dict.fromkeys(step.type for step in case.plan.build):
        kind = case.types[id]
        soldiers = [made for made in kind.makes if case.types[made].role == "soldier"]
        if not soldiers or _trained_at(case, id) or id in needed or kind.provides or kind.accepts:
            continue
        spans = case.spans(partial(_stands_idle, id))
        if seconds(spans) >= LASTING_SECONDS:
            title = f"The {id} stood idle for {clock(seconds(spans))}"
            troop = {"unit": soldiers[0], "weight": 1}
            cause, end = "`army` names nothing that it trains.", len(case.plan.army)
            remedy = Remedy(cause, ("army",), {("army", end): troop})
            yield case.finding(f"unused {id}", title, remedy, spans)


def _stands_idle(building: str, now: Economy) -> bool:
    return building in now.idle_producers


def _slow_producers(case: Evidence) -> Iterator[Finding]:
    spans = case.spans(lambda now: _affordable(case, now) and not _blocked(case, now), LULL_SECONDS)
    if case.thinks_slowly and _lasting(case, seconds(spans)):
        title = f"Producers stood idle for {clock(seconds(spans))}, with stock to spend"
        yield case.finding("slowProducers", title, case.think_faster, spans)


def _stock(case: Evidence) -> Iterator[Finding]:
    owned = {id for now, _ in case.frames for id in now.buildings}
    troops = [troop for id in sorted(owned) for troop in _trained_at(case, id)]
    spent = {item for troop in troops for item, cost in troop.cost.items() if cost}
    if not spent:
        return
    highest_cost = max(cost for troop in troops for cost in troop.cost.values())
    excused = _excused_stock(case)

    def piled(item: str, now: Economy) -> bool:
        pile = highest_cost * max(PILE_UNITS, now.workers / WORKERS_A_PILE_UNIT)
        # A pile is no fault of the plan's once an item has run out.
        return (
            now.stock.get(item, 0) - excused[now.at].get(item, 0) >= pile
            and now.sources >= spent | case.history.economies[0].sources
            and not _blocked(case, now)
        )

    piles = {item: case.spans(partial(piled, item), LULL_SECONDS) for item in case.items}
    item, spans = max(piles.items(), key=lambda pile: seconds(pile[1]))
    if not _lasting(case, seconds(spans)):
        return
    during = case.during(spans)
    most = max(now.stock[item] for now in during)
    title = f"Up to {most:,.0f} {item} lay unspent for {clock(seconds(spans))}"
    to_build = [case.types[s.type] for s in case.plan.build if s.type not in during[0].buildings]
    if case.plan.tree:
        to_build = [kind for kind in case.wanted(during[0].at) if kind.role == "building"]
    short = case.scarcest(spans, troops) or case.scarcest(spans, to_build[:1], NEARLY_ALWAYS)
    pile = round(1.5 * highest_cost)
    changes: dict[FieldPath, object] = {("surplus",): pile, ("rebalance",): pile}
    cause = "It gathered more than its buildings could spend."
    if short or item not in spent:
        cause = f"It was short of {short}." if short else f"None of its soldiers costs {item}."
        changes = {("gather",): _shares_spent(case), **changes} if case.written("gather") else {}
    if case.thinks_slowly:
        cause, changes = case.think_faster.cause, {**case.think_faster.changes, **changes}
    remedy = Remedy(cause, next(iter(changes), ("gather",)), changes)
    yield case.finding("unspent", title, remedy, spans)


def _excused_stock(case: Evidence) -> dict[float, Mapping[str, float]]:
    """At each time, the stock that it began with, or had when its army was last at its cap."""
    economies, cap = case.history.economies, case.plan.army_cap
    excused, left, filled = {}, economies[0].stock, False
    for now in economies:
        # An army that has once been filled needs only its losses replaced.
        filled = filled or (cap is not None and now.soldiers >= cap)
        if filled or _capped(case, now):
            left = now.stock
        excused[now.at] = left
    return excused


def _shares_spent(case: Evidence) -> dict[str, str]:
    """Each item's share of all that it spent."""
    spent = Counter[str]()
    for before, after in pairwise(case.history.economies):
        spent += Counter(before.stock) - Counter(after.stock)
    return {item: f"{spent[item] / spent.total():.0%}" for item, _ in spent.most_common()}


def _lasting(case: Evidence, time: float) -> bool:
    watched = seconds(case.spans(lambda _: True))
    return time >= max(LASTING_SECONDS, LASTING_SHARE * watched)


def _troops(case: Evidence) -> list[EntityType]:
    if case.plan.tree:
        return [kind for kind in case.wanted() if kind.role == "soldier"]
    return [case.types[troop.unit] for troop in case.plan.army if troop.weight]


def _trained_at(case: Evidence, building: str) -> list[EntityType]:
    return [troop for troop in _troops(case) if troop.id in case.types[building].makes]


def _capped(case: Evidence, now: Economy) -> bool:
    """Whether the army may not grow, by the plan's own settings or by the game's rules."""
    plan, supply = case.plan, now.supply
    if plan.adapt or (plan.army_cap is not None and now.soldiers >= plan.army_cap):
        return True
    if plan.tree and not any(kind.role == "soldier" for kind in case.wanted(now.at)):
        return True
    most = max((troop.supply for troop in _troops(case)), default=0)
    return supply is not None and supply.used + most > supply.cap


def _affordable(case: Evidence, now: Economy) -> list[EntityType]:
    """What the plan wants, an idle building makes and the stock covers."""
    wanted = [] if _capped(case, now) else _troops(case)
    if case.plan.tree:
        wanted = [kind for kind in case.wanted(now.at) if kind in wanted or kind.role == "worker"]
    elif now.workers < case.plan.workers:
        wanted += [kind for kind in case.types.values() if kind.role == "worker"]
    return [
        kind
        for kind in wanted
        if any(kind.id in case.types[building].makes for building in now.idle_producers)
        and all(now.stock.get(item, 0) >= cost for item, cost in kind.cost.items())
    ]


def _blocked(case: Evidence, now: Economy) -> bool:
    """Whether an idle building would have trained something, but for the supply."""
    if now.supply is None or now.supply.capacity >= now.supply.cap:
        return False
    needs = [kind.supply for kind in _affordable(case, now)]
    return min(needs, default=-inf) > now.supply.capacity - now.supply.used
