"""What an expectation looks for, and what is there instead."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rtsai.core.conditions import comparisons, look_up
from rtsai.core.events import Payload
from rtsai.core.scalars import clock
from rtsai.lab.match.account import plural
from rtsai.lab.plan_tests.fields import Expectation
from rtsai.lab.plan_tests.payloads import conditions_of
from rtsai.lab.plan_tests.world import World
from rtsai.lab.report.symptoms.signs import SYMPTOMS
from rtsai.skirmish.state import Squad

MOST_EVENTS_TOLD = 3


class Look(NamedTuple):
    holds: bool
    seen: str
    """What is there, in words."""
    miss: float = 0.0
    """How far it is from holding, where that can be told."""
    since: float | None = None
    """When what is there began, if that was earlier."""


def wanted(expected: Expectation) -> str:
    """What it looks for, in words."""
    that = " and ".join(map(str, expected.that))
    if expected.only_conditions:
        whom = expected.faction + f"'s {expected.squad}" * bool(expected.squad)
        return f"for {whom}, {that}"
    if expected.winner:
        return f"{expected.winner} has won"
    least, most = expected.least, expected.at_most
    amount = f"at least {least}" if most is None else f"{least} to {most}"
    amount = f"exactly {most}" if least == most else amount
    amount = "no" if most == 0 else amount
    had = "had " * bool(expected.event or expected.symptom)
    what = _what(expected, (most or least) == 1) + f", while {that}" * bool(that)
    return f"{expected.faction} has {had}{amount} {what}"


def _what(expected: Expectation, one: bool) -> str:
    if expected.symptom:
        return f"{expected.symptom} symptom".removeprefix("any ") + "s" * (not one)
    if expected.event:
        payload = " and ".join(map(str, conditions_of(expected)))
        return f"{expected.event_name} event{'s' * (not one)}{payload and ' with ' + payload}"
    squad = f" in {expected.squad}" * bool(expected.squad)
    phase = f" ({expected.phase})" * bool(expected.phase)
    noun, near = expected.units or "unit", f" near {expected.near}" * bool(expected.near)
    return f"{noun if one else plural(noun)}{squad}{phase}{near}"


def look(expected: Expectation, world: World, events: Sequence[Payload]) -> Look:
    """`events` are those of its kind and its faction, since it began to look."""
    if expected.only_conditions:
        return _conditions(expected, world)
    if expected.winner:
        return _winner(expected.winner, world)
    since = None
    if expected.symptom:
        count, seen, since = _symptoms(expected, world)
    else:
        count, seen = _events(expected, events) if expected.event else _units(expected, world)
    most = count if expected.at_most is None else expected.at_most
    miss = max(expected.least - count, count - most, 0)
    return Look(not miss, seen, miss, since)


def _that(expected: Expectation, world: World, squad: Squad | None) -> Look:
    variables = world.variables(expected.faction, squad)
    unmet = variables.unmet(expected.that)
    asked = comparisons([unmet] if unmet else expected.that)
    names = dict.fromkeys(name for c in asked for name in c.variables)
    return Look(not unmet, ", ".join(f"{name} was {_shown(variables(name))}" for name in names))


def _conditions(expected: Expectation, world: World) -> Look:
    """Of several squads of one name, any will do."""
    if not expected.squad:
        return _that(expected, world, None)
    squads = world.squads(expected.faction, expected.squad)
    looks = [_that(expected, world, s) for s in squads if expected.phase in (None, s.phase)]
    none = Look(False, f"there was no {'such ' * bool(squads)}squad {expected.squad}")
    return max(looks, key=lambda each: each.holds, default=none)


def _symptoms(expected: Expectation, world: World) -> tuple[int, str, float | None]:
    assert world.recorder
    kinds = SYMPTOMS if expected.symptom == "any" else (expected.symptom,)
    findings = world.recorder.findings(world.ids[expected.faction])
    found = [f for f in findings if f.kind in kinds and f.spans[-1][1] >= expected.after]
    seen = "\n".join([f"it had had {len(found)}", *(f"  {finding}" for finding in found)])
    return len(found), seen, min((finding.spans[0][0] for finding in found), default=None)


def _winner(seat: str, world: World) -> Look:
    game = world.match.game
    teams = {faction.id: faction.team for faction in game.factions()}
    if not game.over() or (winner := game.winner()) is None:
        return Look(False, "nobody had won")
    return Look(teams[winner] == teams[world.ids[seat]], f"{winner} had won")


def _units(expected: Expectation, world: World) -> tuple[int, str]:
    everywhere = [
        e for e in world.things(expected.faction, expected.units, None) if e.progress >= 1
    ]
    notes = []
    if expected.squad:
        squads = world.squads(expected.faction, expected.squad)
        members, notes = set[int](), [f"there was no squad {expected.squad}"] * (not squads)
        for squad in squads:
            holds, seen, *_ = _that(expected, world, squad) if expected.that else Look(True, "")
            members.update(squad.units if holds and expected.phase in (None, squad.phase) else ())
            said = f"{squad.name} was {squad.phase} with {len(squad.units)}"
            notes.append(said + f", and {seen}" * bool(seen))
        everywhere = [thing for thing in everywhere if thing.id in members]
    count = len(everywhere)
    if expected.near:
        near = world.things(expected.faction, expected.units, expected.near)
        count = len({thing.id for thing in near} & {thing.id for thing in everywhere})
        notes.append(f"{len(everywhere) - count} elsewhere")
    return count, f"it had {count}" + f" ({'; '.join(notes)})" * bool(notes)


def _events(expected: Expectation, events: Sequence[Payload]) -> tuple[int, str]:
    asked = conditions_of(expected)
    fitting = [e for e in events if all(c.holds(partial(look_up, e)) for c in asked)]
    told = [
        clock(event["at"]) + "".join(f", {c.var} {_shown(look_up(event, c.var))}" for c in asked)
        for event in (fitting or events)[-MOST_EVENTS_TOLD:]
    ]
    when = f" ({'' if fitting else 'others '}at {'; '.join(told)})" if told else ""
    return len(fitting), f"it had had {len(fitting)}{when}"


def _shown(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "missing" if value is None else str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)
