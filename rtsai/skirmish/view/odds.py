"""The questions about fights that a faction asks. The predictor in `fights` answers them all."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from rtsai.core.geometry import Point, Spot, distance, nearest, within
from rtsai.core.lazy import lazy
from rtsai.skirmish.host.catalogue import Role
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.state import FactionState, Squad
from rtsai.skirmish.view.danger import Danger
from rtsai.skirmish.view.fights import CERTAIN, Fighter, outcome, outcome_in_the_open, tally
from rtsai.skirmish.view.memory import unseen
from rtsai.skirmish.view.sight import Enemy, View

FRONT, SUPPORT = 1.25, 2.5
"""How far, in the game's `near`, enemies and friends count as part of a fight."""


class Odds:
    """Above 1 is a win, and 2 is like outnumbering them two to one."""

    def __init__(self, rules: Rules, view: View, state: FactionState, danger: Danger) -> None:
        self._rules, self._view, self._state, self._danger = rules, view, state, danger
        self._at: dict[tuple[float, float], float] = {}
        self._armies: dict[tuple[str, ...], dict[str, float]] = {}

    def between(self, ours: Iterable[Fighter], theirs: Iterable[Fighter]) -> float:
        """If they went for each other from where they stand."""
        return outcome(self._rules, ours, theirs, self._view.edge).odds

    def in_the_open(self, ours: Iterable[Fighter], theirs: Iterable[Fighter]) -> float:
        """If each side came together first."""
        return self._of(tally(ours), tally(theirs))

    def at(self, place: Spot) -> float:
        """For the fight around a place, with the soldiers and allies who can be there in time."""
        square = self._rules.near / 2
        if (key := (place.x // square, place.z // square)) not in self._at:
            foes = self._foes_at(place)
            self._at[key] = self.between(self._friends_at(place), foes) if foes else CERTAIN
        return self._at[key]

    def should_stand(self, place: Spot, refuge: Spot) -> bool:
        """Whether fighting on there would cost less, net of what it kills, than running would."""
        rules, types = self._rules, self._rules.types
        ours = [unit for unit in self._friends_at(place) if types[unit.type].speed]
        foes = self._foes_at(place)
        pace = min((types[unit.type].speed for unit in ours), default=0)
        if not (pursuers := [foe for foe in foes if pace and types[foe.type].speed > pace]):
            return False
        victim, harm = (nearest(ours, place) or ours[0]).type, 0.0
        for foe in pursuers:
            speed, gap = types[foe.type].speed, distance(foe, place) - rules.reach(foe.type)
            chased = distance(place, refuge) / pace - max(gap, 0) / (speed - pace)
            # It must run too, and strikes only for the share of the time that its speed spares.
            harm += rules.damage(foe.type, victim) * max(chased, 0) * (1 - pace / speed)
        caught = min(harm / sum(types[unit.type].hp * unit.health for unit in ours), 1)
        fight = outcome(rules, ours, foes, self._view.edge)
        own, theirs = (sum(rules.price(each.type) for each in side) for side in (ours, foes))
        return (1 - fight.ours) * own - (1 - fight.theirs) * theirs < caught * own

    def allies_at(self, place: Spot) -> list[Entity]:
        """The allied soldiers and towers that would be in a fight there."""
        armed = self._rules.combatants.difference(self._rules.workers)
        allied = (thing for thing in self._view.allied if thing.type in armed)
        return within(allied, FRONT * self._rules.near, place)

    def _foes_at(self, place: Spot) -> list[Enemy]:
        threats = within(self._danger.threats, FRONT * self._rules.near, place)
        return [enemy for threat in threats for enemy in threat.enemies]

    def _friends_at(self, place: Spot) -> list[Entity]:
        rules = self._rules
        sent = {id for s in self._state.squads if s.kind in ("wave", "plan") for id in s.units}
        units = (u for u in self._view.units if u.type in rules.soldiers or u.id in sent)
        return within(units, SUPPORT * rules.near, place) + self.allies_at(place)

    def of_attack(self, army: Sequence[Entity], start: Spot, goal: Spot) -> float:
        """Against the towers at the goal and on the way to it, and the soldiers beside them.

        Soldiers alone are not counted, since they will be elsewhere by then.
        """
        rules, danger = self._rules, self._danger
        guards = [*within(danger.threats, FRONT * rules.near, goal), *danger.along(start, goal)]
        if not any(t.enemies and t.enemies[0].type in rules.buildings for t in guards):
            return CERTAIN
        theirs = {enemy.id: enemy for threat in guards for enemy in threat.enemies}
        return self.in_the_open([*army, *self.allies_at(goal)], theirs.values())

    def on_the_way(
        self, units: Sequence[Entity], start: Spot, goal: Spot, ahead: Sequence[Squad]
    ) -> float:
        """Against the enemies on the way there whom the squads that are ahead will not meet."""
        reach, by_id = FRONT * self._rules.near, self._view.by_id
        goals = [squad.goal for squad in ahead if squad.goal]
        members = [by_id[id] for squad in ahead for id in squad.units if id in by_id]
        left = (
            threat
            for threat in self._danger.along(start, goal)
            if not within(goals, reach, threat) and len(within(members, reach, threat)) < 2
        )
        foes = [enemy for threat in left for enemy in threat.enemies]
        return self.in_the_open(units, foes) if foes else CERTAIN

    @lazy
    def in_attack(self) -> float:
        """Of its soldiers against the soldiers and towers of the team that it would best attack."""
        return max(self._attacks.values())

    @lazy
    def weakest_team(self) -> tuple[str, ...]:
        return max(self._attacks, key=self._attacks.__getitem__)

    @lazy
    def enemy_army(self) -> dict[str, float]:
        """The soldiers of all enemies, by type."""
        return self._army_of(tuple(rival.id for rival in self._view.rivals))

    @lazy
    def at_home(self) -> float:
        """Of its soldiers and towers, and its allies' soldiers, against the strongest team's."""
        view = self._view
        ours = self._count([*view.units, *view.allied], "soldier")
        ours |= self._count(view.finished, "building")
        armies = (army for army in map(self._army_of, self._teams) if any(army.values()))
        return min((self._of(ours, army) for army in armies), default=CERTAIN)

    @lazy
    def _teams(self) -> list[tuple[str, ...]]:
        teams: dict[int, tuple[str, ...]] = {}
        for rival in self._view.rivals:
            teams[rival.team] = (*teams.get(rival.team, ()), rival.id)
        return [*teams.values()] or [()]

    @lazy
    def _attacks(self) -> dict[tuple[str, ...], float]:
        return {
            team: self._of(
                self._count([*self._view.units, *self._allies_against(team)], "soldier"),
                self._army_of(team) | self._count(self._known_of(team), "building"),
            )
            for team in self._teams
        }

    def _allies_against(self, team: tuple[str, ...]) -> list[Entity]:
        """Those who could be there as soon as its own. A person's count once they have set out."""
        view, near = self._view, self._rules.near
        starts = (Point(*rival.start) for rival in view.rivals if rival.id in team)
        if not (view.allied and (goal := nearest(starts, view.base))):
            return []
        homes = {ally.id: Point(*ally.start) for ally in view.allies if not ally.ai}
        able = within(view.allied, distance(view.base, goal) + SUPPORT * near, goal)
        return [
            u for u in able if u.faction not in homes or distance(u, homes[u.faction]) > 2 * near
        ]

    def _known_of(self, team: tuple[str, ...]) -> list[Enemy]:
        """What belongs to no rival, such as a creep, counts with every team."""
        others = {rival.id for rival in self._view.rivals}.difference(team)
        known = self._view.known
        return [enemy for enemy in known if enemy.faction not in others] if others else known

    def _army_of(self, team: tuple[str, ...]) -> dict[str, float]:
        """Its soldiers by type. The unseen are taken to be like the rest."""
        if team not in self._armies:
            known, fighters = self._known_of(team), self._rules.fighters
            army = self._armies[team] = self._count(known, "soldier")
            if hidden := unseen(self._state, "soldier", team):
                trainable = Counter(id for e in known for id in self._rules.types[e.type].makes)
                mix = {**{id: n for id, n in trainable.items() if id in fighters}, **army}
                mix = mix or self._count(self._view.units, "soldier") or dict.fromkeys(fighters, 1)
                total = sum(mix.values())
                for id, share in mix.items():
                    army[id] += round(hidden * share / total)
        return self._armies[team]

    def _of(self, ours: Mapping[str, float], theirs: Mapping[str, float]) -> float:
        return outcome_in_the_open(self._rules, ours, theirs, edge=self._view.edge).odds

    @lazy
    def own_strength(self) -> float:
        return self._rules.strength(self._view.units)

    @lazy
    def enemy_strength(self) -> float:
        rules = self._rules
        return rules.strength(e for e in self._view.known if e.type not in rules.buildings)

    def _count(self, things: Iterable[Fighter], role: Role) -> dict[str, float]:
        rules = self._rules
        types = {id for id in rules.combatants if rules.types[id].role == role}
        return tally([thing for thing in things if thing.type in types])
