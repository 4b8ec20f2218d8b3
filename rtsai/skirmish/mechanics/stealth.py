"""Hidden enemies: getting a detector, and bringing it to where they strike."""

from attrs import define

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Point, Spot, centre, distance, nearest, point, within
from rtsai.skirmish.army.marching import SquadLeaf, may_send_again
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.economy.wants import Asking, Want
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import PlanLeaf, Subtree
from rtsai.skirmish.state import Priority

FRESH_SECONDS = 15
"""How long the place of a hidden enemy is worth going to."""
DETECTORS = 2
"""One for the base, and one for the army."""


@define
class Suspicion:
    place: Point | None = None
    """Where a hidden enemy was last felt or seen, and when."""
    at: float = 0.0


SUSPICION = Key[Suspicion]("suspicion")


class Detect(Subtree):
    """Once it is hit by what it cannot see, gets detectors and brings them along."""


class HiddenEnemies(PlanLeaf):
    """Passes from when it has seen a hidden enemy, been hit by one, or can find no other."""

    suspicion = SUSPICION.give()
    Memory = Suspicion

    def act(self) -> bool:
        rules, view, memory = self.rules, self.view, self.memory
        self.suspicion = memory
        if all(rules.hidden.isdisjoint(rules.of_race(rival.race)) for rival in view.rivals):
            return self.fail("its enemies have no hidden units")
        signs: list[Spot] = [enemy for enemy in view.enemies if enemy.type in rules.hidden]
        own = (hit for hit in self.state.hits if hit.faction == view.faction.id)
        signs += (hit for hit in own if hit.attacker is None)
        if (
            not (signs or view.known)
            and view.enemy_start
            and all(view.in_sight([view.enemy_start]))
        ):
            signs.append(view.enemy_start)
        if sign := nearest(signs, memory.place or view.base):
            memory.place, memory.at = point(sign), view.now
        if memory.place is None:
            return self.fail("there has been no sign of one")
        return self.succeed("the last sign was at {:.0f}, {:.0f}", *memory.place)


class WantDetectors(Asking):
    """Wants two units that detect, or else a building that does where the base has been hit."""

    suspicion = SUSPICION.read()

    def act(self) -> bool | None:
        rules, ledger, view, place = self.rules, self.ledger, self.view, self.suspicion.place
        kinds = sorted(
            (rules.types[id] for id in rules.detectors), key=lambda k: (rules.price(k.id), k.id)
        )
        able = [k for k in kinds if not (b := ledger.barrier(k)) or b.missing or b.lifting]
        if units := [kind for kind in able if kind.role == "soldier"]:
            if (have := sum(ledger.owned[kind.id] for kind in units)) >= DETECTORS:
                return self.succeed("it has {}", have)
            want = Want(ledger.best_of(units), count=DETECTORS - have)
        elif able and place and view.at_home(place, rules.near):
            towers = [b for b in view.buildings if b.type in rules.detectors]
            if any(distance(b, place) <= rules.types[b.type].detects for b in towers):
                return self.succeed("one covers that place")
            want = Want(kind := ledger.best_of(able), key="detector", around=place)
            want.radius = kind.detects
        else:
            return self.fail("it can make no detector that would help")
        want.prerequisites = want.firm = True
        return self.ask(want)


class CallDetectors(Commander):
    """In a `muster`: takes up to two units that detect."""

    muster = MUSTER.read()

    def act(self) -> bool:
        squads, squad = self.squads, self.squads.first(self.muster)
        able = [u for u in self.roster.soldiers if u.type in self.rules.detectors]
        free = [unit for unit in able if squads.priority_of(unit) < Priority.ERRAND]
        if not (units := ids(free)[: DETECTORS - len(squad.units if squad else ())]):
            return self.fail("no more are needed or free")
        squad = squad or squads.form(self.muster, "detectors", "Detectors", Priority.ERRAND, units)
        squads.claim(squad, units)
        return self.succeed("{} called", len(units))


class Reveal(SquadLeaf):
    """Sends one detector to the last sign, or else to the base, and another with the army."""

    suspicion = SUSPICION.read()

    def act(self) -> bool | None:
        view, rules, sign, left = self.view, self.rules, self.suspicion, self.members
        army = [u for u in self.roster.soldiers if u.type in rules.fighters and u not in left]
        away = [unit for unit in army if not view.at_home(unit, rules.near)]
        posts: list[Spot] = []
        if sign.place and view.now - sign.at <= FRESH_SECONDS:
            posts.append(sign.place)
        if leader := nearest(away, centre(away)) if away else None:
            posts.append(leader)
        posts += [centre(army) if army and not away else view.base] * len(left)
        for post in posts[: len(left)]:
            left.remove(unit := nearest(left, post) or left[0])
            self._bring(unit, post, army)
        return self.wait("watching {:.0f}, {:.0f}", posts[0].x, posts[0].z)

    def _bring(self, unit: Entity, post: Spot, army: list[Entity]) -> None:
        """It stops short on the side of its friends, so that it is not the first to be shot."""
        reach = self.rules.types[unit.type].detects
        friends = within(army, 2 * self.rules.near, post)
        behind = centre([*friends, self.view.base]) if friends else self.view.base
        share = min(reach / 3 / (distance(post, behind) or 1), 1)
        goal = Point(post.x + (behind.x - post.x) * share, post.z + (behind.z - post.z) * share)
        bound = self.orders.standing.orders.get(unit.id) or unit
        if distance(bound, goal) > reach / 3 and may_send_again(self, unit, goal):
            self.orders.move([unit], goal)
