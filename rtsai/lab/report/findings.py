"""What held a plan back, in plain words, each with the field to change."""

from collections.abc import Iterator
from statistics import fmean

from rtsai.core.scalars import clock
from rtsai.lab.account import counted
from rtsai.lab.report.economy import Economy
from rtsai.lab.report.evidence import Evidence, Finding, evidence_in, seconds
from rtsai.lab.report.history import History
from rtsai.skirmish.catalogue import Catalogue, EntityType

LASTING_SECONDS = 60
"""A trouble with the economy is told once it has lasted this long in all..."""
LASTING_SHARE = 0.15
"""...and for this share of the time."""
LULL_SECONDS = 5
"""A shorter pause is only the gap between two orders."""
IDLE_SHARE = 0.25
"""The share of the workers that must be idle at once."""
SLOW_THINK_SECONDS = 5
PILE_UNITS = 8
"""Stock is a pile when it would pay for this many of the dearest unit in `army`."""
LONG_WAIT_SECONDS = 120
LATE_SECONDS = 20
SHORT_SHARE = 0.6
"""A wave is short when it has less than this share of its size."""


def findings_of(history: History, catalogue: Catalogue) -> list[Finding]:
    """Causes come ahead of their effects: a plan that lacks supply also sends short waves."""
    checks = (_supply, _idle_workers, _unused_producers, _stock, _starved, _steps, _waves)
    cases = evidence_in(history, catalogue)
    return [finding for case in cases for check in checks for finding in check(case)]


def _supply(case: Evidence) -> Iterator[Finding]:
    spans = case.spans(lambda now: _blocked(case, now), LULL_SECONDS)
    if _lasting(case, seconds(spans)):
        title = f"Blocked on supply for {clock(seconds(spans))}"
        advice = f"Raise FIELD from {case.plan.supply_margin}, so that it builds in time."
        yield case.finding(title, advice, ("supplyMargin",), spans)


def _idle_workers(case: Evidence) -> Iterator[Finding]:
    plan = case.plan

    # Workers beyond `workers` may be soldiers, who stand idle until their wave.
    def idle(now: Economy) -> int:
        return now.idle_workers - max(0, now.workers - plan.workers)

    spans = case.spans(
        lambda now: now.sources and idle(now) >= max(1, IDLE_SHARE * now.workers), LULL_SECONDS
    )
    if not _lasting(case, seconds(spans)):
        return
    about = round(fmean(map(idle, case.during(spans))))
    title = f"{counted(about, 'worker')} stood idle for {clock(seconds(spans))}"
    if plan.think >= SLOW_THINK_SECONDS:
        yield case.finding(title, _think_faster(case), ("think",), spans)
    elif plan.per_node:
        advice = f"The nodes were full. Raise FIELD from {plan.per_node}, or keep fewer `workers`."
        yield case.finding(title, advice, ("perNode",), spans)
    else:
        advice = f"No node in reach had room for them. Lower FIELD from {plan.workers}."
        yield case.finding(title, advice, ("workers",), spans)


def _unused_producers(case: Evidence) -> Iterator[Finding]:
    """Buildings that were paid for and stood idle, though neither stock nor supply was short."""
    needed = {need for kind in case.types.values() for need in kind.requires}
    for id in dict.fromkeys(step.type for step in case.plan.build):
        kind = case.types[id]
        soldiers = [made for made in kind.makes if case.types[made].role == "soldier"]
        if not soldiers or _trained_at(case, id) or id in needed or kind.provides or kind.accepts:
            continue
        spans = case.spans(lambda now, id=id: id in now.idle_producers)  # type: ignore[misc]
        if seconds(spans) >= LASTING_SECONDS:
            title = f"The {id} stood idle for {clock(seconds(spans))}"
            advice = f"Add {' or '.join(soldiers)} to FIELD, or take {id} out of `build`."
            yield case.finding(title, advice, ("army",), spans)


def _stock(case: Evidence) -> Iterator[Finding]:
    troops = _troops(case)
    spent = [item for item in case.items if any(troop.cost.get(item) for troop in troops)]
    pile = PILE_UNITS * max((cost for troop in troops for cost in troop.cost.values()), default=0)

    def lacking(now: Economy) -> list[str]:
        return [i for i in spent if now.stock.get(i, 0) < max(t.cost.get(i, 0) for t in troops)]

    def piled(now: Economy) -> list[str]:
        # A pile is no fault of the plan's once an item has run out or the army may not grow.
        if not now.sources.issuperset(spent) or _capped(case, now) or _blocked(case, now):
            return []
        return [item for item in case.items if now.stock.get(item, 0) >= pile]

    spans = case.spans(piled, LULL_SECONDS) if spent else []
    if not _lasting(case, seconds(spans)):
        return
    during = case.during(spans)
    most, item = max((now.stock[item], item) for now in during for item in piled(now))
    title = f"Up to {most:,.0f} {item} lay unspent for {clock(seconds(spans))}"
    short = max(spent, key=lambda item: sum(item in lacking(now) for now in during))
    if fmean(short in lacking(now) for now in during) > 0.5:
        advice = f"Move a share of FIELD from {item} to {short}, which was short meanwhile."
        yield case.finding(title, advice, ("gather",), spans)
    elif case.plan.think >= SLOW_THINK_SECONDS:
        yield case.finding(title, _think_faster(case), ("think",), spans)
    else:
        advice = "It gathers more than it can spend. Add a building that trains soldiers to FIELD."
        yield case.finding(title, advice, ("build",), spans)


def _starved(case: Evidence) -> Iterator[Finding]:
    """Producers that the income cannot keep busy."""
    return iter(())


def _steps(case: Evidence) -> Iterator[Finding]:
    plan = case.plan
    for skip in case.named("skip"):
        title = f"The step {skip['type']} was skipped"
        advice = f"Move or remove FIELD: {skip['reason']}."
        yield case.finding(title, advice, ("build", skip["step"] - 1), [(skip["at"], skip["at"])])
    for build in case.named("build"):
        if build["reason"] == "order" and build["waited"] >= LONG_WAIT_SECONDS:
            title = f"The step {build['type']} waited {clock(build['waited'])}"
            span = build["at"] - build["waited"], build["at"]
            advice = f"Move FIELD later, or raise `workers` from {plan.workers}."
            yield case.finding(title, advice, ("build", build["step"] - 1), [span])


def _waves(case: Evidence) -> Iterator[Finding]:
    return iter(())


def _lasting(case: Evidence, time: float) -> bool:
    watched = seconds(case.spans(lambda _: True))
    return time >= max(LASTING_SECONDS, LASTING_SHARE * watched)


def _think_faster(case: Evidence) -> str:
    return f"It gives orders only every {case.plan.think:g} s. Lower FIELD."


def _troops(case: Evidence) -> list[EntityType]:
    return [case.types[troop.unit] for troop in case.plan.army if troop.weight]


def _trained_at(case: Evidence, building: str) -> list[EntityType]:
    return [troop for troop in _troops(case) if troop.id in case.types[building].makes]


def _capped(case: Evidence, now: Economy) -> bool:
    """Whether the army may not grow, by the plan's own wish or by the game's rules."""
    plan, supply = case.plan, now.supply
    if plan.adapt or (plan.army_cap is not None and now.soldiers >= plan.army_cap):
        return True
    most = max((troop.supply for troop in _troops(case)), default=0)
    return supply is not None and supply.used + most > supply.cap


def _blocked(case: Evidence, now: Economy) -> bool:
    """Whether an idle building could have trained something, but for the supply."""
    if now.supply is None or now.supply.capacity >= now.supply.cap:
        return False
    wanted = [] if _capped(case, now) else _troops(case)
    if now.workers < case.plan.workers:
        wanted += [kind for kind in case.types.values() if kind.role == "worker"]
    return any(
        kind.supply > now.supply.capacity - now.supply.used
        and any(kind.id in case.types[building].makes for building in now.idle_producers)
        and all(now.stock.get(item, 0) >= cost for item, cost in kind.cost.items())
        for kind in wanted
    )
