"""The town at work: its NPCs, and a player and a mission that go by the script."""

from typing import Any

from attrs import Factory, define, evolve

from rtsai.core.geometry import distance
from rtsai.core.saves import digest, seal, unseal
from rtsai.hosts.demos.roles.document import PLAYER, Cue, TownPlan
from rtsai.hosts.demos.roles.world import DOOR_REACH, Town
from rtsai.roles import Input, Person, Point, RolesAi, Stimulus

STEP_SECONDS = 0.05
PISTOL_METRES = 45.0
DROWSY_SECONDS, ALERT_SECONDS = 2.0, 5.0
GUARDS_NOTICE_METRES = 60.0
"""Bodyguards have sharper ears than those they guard."""
SAVE_KIND, SAVE_FORMAT = "story", 1


@define
class Progress:
    cues: int = 0
    """How many lines of the script have been played."""
    sleeps_at: dict[str, float] = Factory(dict)
    alert_until: dict[str, float] = Factory(dict)


class Story:
    def __init__(self, plan: TownPlan, seed: int = 0) -> None:
        self.plan = plan
        self.town = Town(plan, seed)
        self.ai = RolesAi(self.town, plan, seed)
        # A brain of its own drives the player's car, so that the player is in no read-out.
        self._chauffeur = RolesAi(self.town, evolve(plan, npcs=()), seed)
        self._progress = Progress()

    def step(self) -> list[tuple[Cue, str | None]]:
        """Play one frame. Gives the lines of the script that fell in it, each with its obstacle."""
        progress, now, cues = self._progress, self.town.time(), []
        while progress.cues < len(self.plan.script) and self.plan.script[progress.cues].at <= now:
            cue = self.plan.script[progress.cues]
            cues.append((cue, self._obstacle(cue)))
            progress.cues += 1
            self.play(cue)
        for name, at in progress.sleeps_at.items():
            if at <= now and self._person(name).condition == "up":
                self._person(name).condition = "asleep"
        for name, until in progress.alert_until.items():
            self._person(name).alert = now < until
        self._chauffeur.update()
        self.ai.update()
        self.town.step(STEP_SECONDS)
        return cues

    def play(self, cue: Cue) -> None:
        if cue.do == "race":
            self.ai.start_race(cue.what, self._racers(cue.what))
        elif cue.do == "flee":
            self.ai.order_flight(cue.what)
        else:
            self._act(self._person(PLAYER), cue)

    def hash(self) -> str:
        return digest(self.save())

    def save(self) -> dict[str, Any]:
        return {
            "story": seal(SAVE_KIND, SAVE_FORMAT, self._progress),
            "town": self.town.save(),
            "ai": self.ai.save(),
            "chauffeur": self._chauffeur.save(),
        }

    def load(self, data: dict[str, Any]) -> None:
        self._progress = unseal(SAVE_KIND, SAVE_FORMAT, Progress, data["story"])
        self.town.load(data["town"])
        self.ai.load(data["ai"])
        self._chauffeur.load(data["chauffeur"])

    def _racers(self, race: str) -> list[str]:
        finish = self.plan.races[race].gates[-1]
        waiting = (npc for npc in self.plan.npcs if npc.at == finish and not npc.route)
        return [npc.id for npc in waiting if npc.role == "driver"]

    def _obstacle(self, cue: Cue) -> str | None:
        """Why a line of the script comes to nothing as things stand, if it does."""
        if cue.do == "race":
            return None if self._racers(cue.what) else "no driver is parked at its finish"
        if cue.do in ("drag", "flee"):
            driver = self._person(cue.what)
            if cue.do == "flee" and driver.condition != "up":
                return f"{driver.id} is in no state to drive"
            return None if driver.at_wheel else f"{driver.id} is not at the wheel"
        player = self._person(PLAYER)
        match cue.do:
            case "walk" | "run" | "enter" if player.car:
                return f"still in {player.car}"
            case "drive" | "leave" if not player.car:
                return "not in a car"
            case "enter":
                metres = min(distance(car, player) for car in self.town.street.cars)
                return f"the nearest is {metres:.0f} m away" if metres > DOOR_REACH else None
            case "untie":
                metres = distance(self._person(cue.what), player)
                return f"{metres:.0f} m away" if metres > self.plan.rules.meet_range else None
        return None

    def _act(self, player: Person, cue: Cue) -> None:
        input = Input(brake=1.0)
        player.aiming = cue.what if cue.do in ("aim", "dart") else None
        player.interacting = cue.what if cue.do == "untie" else None
        player.tranquilizer = cue.do == "dart"
        if self._chauffeur.readout():
            self._chauffeur.remove(PLAYER)
        match cue.do:
            case "walk" | "run":
                input.move, input.run = self.plan.places[cue.what], cue.do == "run"
            case "shoot" | "dart":
                self._fire(player, self._person(cue.what), dart=cue.do == "dart")
            case "drag":
                self.town.put_out(self._person(cue.what))
            case "enter":
                input.enter = min(self.town.street.cars, key=lambda car: distance(car, player)).id
            case "drive":
                errand = {"role": "driver", "at": cue.what, "route": cue.what}
                self._chauffeur.spawn({"id": PLAYER, **errand})
            case "leave":
                input.leave = True
        self.town.control(PLAYER, input)

    def _fire(self, player: Person, victim: Person, *, dart: bool) -> None:
        now, shot = self.town.time(), Point(player.x, player.z)
        self.ai.notice(Stimulus("shot", *shot, PLAYER, hearing=PISTOL_METRES, tranquilizer=dart))
        self.ai.notice(Stimulus("damage", victim.x, victim.z, PLAYER, victim.id, tranquilizer=dart))
        if dart:
            self._progress.sleeps_at.setdefault(victim.id, now + DROWSY_SECONDS)
            return
        victim.condition = "dead"
        for guard in (guard for npc in self.plan.npcs for guard in npc.guards):
            if distance(self._person(guard), shot) <= GUARDS_NOTICE_METRES:
                self._progress.alert_until[guard] = now + ALERT_SECONDS

    def _person(self, name: str) -> Person:
        person = self.town.person(name)
        assert person, "the script's names are checked when it is read"
        return person
