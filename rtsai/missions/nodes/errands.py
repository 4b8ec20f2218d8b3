"""Missions that one unit does alone: sites to take or hold, ground to explore or patrol."""

from math import inf

from rtsai.missions.areas import Area, spread
from rtsai.missions.board import State
from rtsai.missions.keys import BOARD, KNOWLEDGE, MISSION, OFFER, TELL, VIEW
from rtsai.missions.nodes.bases import Finder, UnitLeaf
from rtsai.missions.scouting import nearest_unexplored, stalest
from rtsai.missions.services import Site


class Become(UnitLeaf):
    """Starts the offered mission, releases the claims of the last one, and reports the cause."""

    offer = OFFER.read()
    mission = MISSION.write()
    board = BOARD.write()
    knowledge = KNOWLEDGE.write()
    tell = TELL.write()

    def __init__(self, state: State) -> None:
        super().__init__(f"Become {state}")
        self.state = state

    def act(self) -> bool:
        unit, mission, offer, state = self.unit, self.mission, self.offer, self.state
        reason, values = offer.why
        self.board.release(unit)
        if mission.state in (State.EXPLORE, State.PATROL):
            self.knowledge.scouting.release(unit)
        if offer.goal is not None and state in (State.EXPLORE, State.PATROL):
            self.knowledge.scouting.claim(unit, offer.goal)
        if offer.goal is not None and offer.post:
            self.board.posts[offer.goal] = unit
        mission.goal, mission.near, mission.quarry = offer.goal, offer.near, offer.quarry
        if state is not mission.state:
            change = {"unit": unit, "from": mission.state.value, "to": state.value}
            mission.state, mission.since, mission.to_go = state, self.view.turn, 0
            cause = reason.format(*values)
            self.tell("missions.state", change | {"goal": offer.goal, "cause": cause})
        return self.succeed(reason, *values)


class _SiteFinder(Finder):
    """Offers the nearest site that needs this unit, or says why it passes the nearest one by."""

    board = BOARD.read()
    knowledge = KNOWLEDGE.read()
    kinds: tuple[str, ...]

    def objection(self, site: Site) -> str:
        """Why the site does not need this unit; empty if it does."""
        at, poster = site.area, self.board.posts.get(site.area, self.unit)
        if enemy := self.view.enemy_at.get(at):
            return f"is defended by {enemy.kind} {enemy.id}"
        if at == self.me.at:
            return ""
        if friend := self.view.friend_at.get(at):
            return f"is held by {friend.kind} {friend.id}"
        return "" if poster == self.unit else f"is left to unit {poster}"

    def candidates(self) -> list[Site]:
        """Its own post first, which a detour may have taken out of range."""
        sites = self.view.sites_around(self.me.at, self.priorities.notice_range)
        goal = self.mission.goal
        if goal in self.knowledge.sites and self.board.posts.get(goal) == self.unit:
            sites.insert(0, self.knowledge.sites[goal])
        return [site for site in sites if site.kind in self.kinds]

    def choose(self, sites: list[Site], reason: str) -> bool:
        for site in sites:
            if not self.objection(site):
                where = self.view.name(site.area)
                return self.propose(site.area, reason, site.kind, where, post=True)
        if not sites:
            return self.fail("none within {} steps", self.priorities.notice_range)
        site = sites[0]
        where = self.view.name(site.area)
        return self.fail("the {} at {} {}", site.kind, where, self.objection(site))


class SeesDepot(_SiteFinder):
    """A capital counts as a depot. One that is defended is a matter for `SeesEnemy` first."""

    kinds = ("depot", "capital")

    def act(self) -> bool:
        depots = [site for site in self.candidates() if site.owner != self.view.faction]
        return self.choose(depots, "sees the {} at {} undefended")


class SeesVacantPoint(_SiteFinder):
    kinds = ("point",)

    def objection(self, site: Site) -> str:
        ours = site.owner == self.view.faction
        if ours and not self.view.enemies_around(site.area, self.priorities.danger_range):
            return "is safe"
        return super().objection(site)

    def act(self) -> bool:
        return self.choose(self.candidates(), "the {} at {} needs holding")


class _Scout(Finder):
    knowledge = KNOWLEDGE.read()

    def claim(self, state: State) -> Area | None:
        """The area that it has claimed in this state, if there is still a way to it."""
        goal = self.knowledge.scouting.claim_of(self.unit)
        if goal is None or self.mission.state is not state:
            return None
        return (
            goal
            if self.view.way_to(goal, self.mission.explores_afar).of(self.me.at) < inf
            else None
        )


class KnowsOfUnexplored(_Scout):
    view = VIEW.write()

    def act(self) -> bool:
        view, scouting, at = self.view, self.knowledge.scouting, self.me.at
        goal = self.mission.goal
        area = self.claim(State.EXPLORE) if goal not in scouting.seen else None
        if self.mission.explores_afar and goal in scouting.seen and goal in self.knowledge.costs:
            at = goal  # Somebody nearer has seen it, and what is unexplored now lies just beyond.
        on_offer = (scouting.is_open(each, self.unit, view.turn) for each in view.unexplored)
        if area is None and at not in view.explored_out and any(on_offer):
            area = nearest_unexplored(scouting, view.ground, self.unit, at, view.turn)
            if area is None:
                view.explored_out.update(reached for reached, _ in spread(view.ground, at))
        if area is None:
            return self.fail("all that it can reach is explored or claimed")
        return self.propose(area, "{} is unexplored", view.name(area))


class KnowsOfStaleIntel(_Scout):
    def act(self) -> bool:
        view, scouting, priorities = self.view, self.knowledge.scouting, self.priorities
        after, reach = priorities.stale_after, priorities.patrol_range
        area = self.claim(State.PATROL)
        if area is None or view.turn - scouting.seen[area] < after:
            area = stalest(scouting, view.ground, self.unit, self.me.at, view.turn, after, reach)
        if area is None:
            return self.fail("the intel within {} movement points is fresh or claimed", reach)
        age = view.turn - scouting.seen[area]
        return self.propose(area, "{} was last seen {:g} turns ago", view.name(area), age)


class NothingToDo(Finder):
    def act(self) -> bool:
        return self.propose(None, "no mission is on offer")
