"""The gates that choose by the forecast when to attack, and when to raid."""

from collections.abc import Iterable
from math import sqrt

from attrs import define

from rtsai.skirmish.army.targets import Party
from rtsai.skirmish.army.waves import Departure, Gate
from rtsai.skirmish.forecast.outlook import FORESIGHT, SAFETY, Rival
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.mechanics.raids import ChooseRaid
from rtsai.skirmish.nodes import ODDS, Clock
from rtsai.skirmish.view.fights import CERTAIN, outcome_in_the_open, tally

SURE, EVEN, JOINING, DESPERATE = 1.4, 1.2, 0.8, 0.6
"""The odds that it wants: while waiting makes them better; when it does not; to join an attack
that is under way; and when its army has not grown for a whole horizon."""
STUNTED = 1.15
"""Its army can grow no more if it will be less than this many times as strong at the horizon."""
FEARED = 0.6
"""An unseen enemy is taken to have at least this share of the most that it could."""
ARMED = 0.8
"""The share of its workers that an enemy is taken to bring into a fight at its base."""
TRICKLE = 0.12
"""Soldiers wait for company until they are this share of the attack that they would join."""
REINFORCED = 0.7
"""The enemy is taken to go on training for this share of the walk."""


class ChanceGate(Gate):
    """Passes when an attack would win against what the enemy can have by the time it arrives."""

    foresight = FORESIGHT.read()
    odds = ODDS.read()

    @define
    class Memory:
        level: float = 0.0
        since: float = 0.0
        """The strength that its army has had, more or less, since this time."""

    memory: Memory

    def act(self) -> bool:
        foresight, now, memory = self.foresight, self.view.now, self.memory
        level = foresight.outlook.strength.values[0]
        if not memory.level / STUNTED < level < memory.level * STUNTED:
            memory.level, memory.since = level, now
        free = [unit for unit in self.roster.free_soldiers() if unit.type in self.rules.combatants]
        if not (foresight.rivals and free and foresight.outlook.threat):
            return self.fail("no soldier is free")
        if "strike" in self.state.pauses:
            return self.fail("the last strike was cancelled or had no target")
        rival = min(foresight.rivals, key=lambda rival: rival.walk)
        out = self.squads.members(*self.squads.led_by(self.muster, "active"))
        if len(free) < TRICKLE * len(out):
            return self.fail("{} are too few to send after {}", len(free), len(out))
        needed = self._needed(rival, self._strength(free), self._strength(out))
        boldness = foresight.temper.boldness * foresight.whim("boldness")
        odds = self._odds(free + out, rival) * rival.lands * boldness
        arrival = Clock(now + rival.walk)
        if odds < needed:
            reason = "{:.1f} to 1 against what they can have at {}, and it wants {:.1f}"
            return self.fail(reason, odds, arrival, needed)
        self.departure, self.party = Departure(len(free), now), Party(self.ground, free)
        return self.succeed("{:.1f} to 1 against what they can have at {}", odds, arrival)

    def _strength(self, units: Iterable[Entity]) -> float:
        strength_of = self.foresight.side.strength_of
        return sum(strength_of(unit.type) * sqrt(max(unit.health, 0)) for unit in units)

    def _needed(self, rival: Rival, free: float, out: float) -> float:
        outlook, now = self.foresight.outlook, self.view.now
        later = now + outlook.horizon / 3
        ours, theirs = (
            c.at(later) / (c.at(now) + 1e-9) for c in (outlook.strength, rival.strength)
        )
        if out >= free:
            return JOINING
        if 0 < outlook.strength.values[-1] < STUNTED * outlook.strength.at(now):
            stuck = (now - self.memory.since) / outlook.horizon
            return EVEN + (DESPERATE - EVEN) * min(stuck, 1)
        return EVEN if ours < theirs else SURE

    def _odds(self, army: list[Entity], rival: Rival) -> float:
        """Against their soldiers and those still to come, their towers, and some workers."""
        rules, view, foresight = self.rules, self.view, self.foresight
        strength_of, theirs = foresight.side.strength_of, dict(self.odds.enemy_army)
        curve, ahead = rival.strength, REINFORCED * rival.walk
        coming = max(curve.at(view.now + ahead) - curve.at(view.now), 0)
        known = sum(n * strength_of(id) for id, n in theirs.items())
        for id, count in view.enemy_types.items():
            if id in rules.combatants and id not in rules.soldiers:
                theirs[id] = count * (1 if id in rules.buildings else ARMED)
        theirs = {id: n * foresight.share for id, n in theirs.items()}
        ours, there = self._strength(army), sum(n * strength_of(id) for id, n in theirs.items())
        if view.has_fog:
            coming += max(FEARED * curve.at(view.now) - known, 0)
        rough = min(ours / (there + coming + 1e-9), CERTAIN)
        if not (known and 0.5 < rough < 2):
            return rough
        odds = outcome_in_the_open(rules, tally(army), theirs, edge=view.edge).odds
        return odds * there / (there + coming)


class Harass(ChooseRaid):
    """In a `muster`: raids unguarded gatherers, with spare soldiers who can get away."""

    foresight = FORESIGHT.read()

    def party(self, out: list[Entity]) -> list[Entity]:
        rules, types = self.rules, self.rules.types
        if out or self.foresight.outlook.danger * SAFETY > 1:
            return out
        chasers = [types[id].speed for id in self.view.enemy_types if id in rules.fighters]
        party = super().party(out)
        return party * all(types[unit.type].speed > max(chasers, default=0) for unit in party)

    def worth(self) -> dict[int, float]:
        return {enemy.id: 1 for enemy in self.view.known if enemy.type in self.rules.workers}
