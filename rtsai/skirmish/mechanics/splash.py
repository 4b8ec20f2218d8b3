"""Weapons that hurt all who stand near their target, friends too."""

from rtsai.core.geometry import distance, nearest
from rtsai.skirmish.army.battle import away_from
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.view.grid import Grid

FRIENDS_COUNT = 2
"""Harm to friends counts this many times as much as harm to enemies."""
AHEAD_SECONDS = 1.5
"""An enemy that could be among friends this soon is taken to be there."""
MOST_TARGETS = 12


class SpareFriends(Commander):
    """Aims each splash weapon where it gains more than it costs, or takes it out of range."""

    def act(self) -> bool:
        view, rules, orders = self.view, self.rules, self.orders
        guns = [
            unit
            for unit in view.units
            if rules.types[unit.type].splash and unit.aboard is None
            if orders.doing[unit.id] in ("idle", "attack", "attackMove")
            if not ((squad := self.squads.owner(unit.id)) and squad.kind == "claim")
        ]
        if not (guns and view.enemies):
            return self.fail("none of its units could hit a friend")
        friends = Grid([*view.units, *view.buildings, *view.allied], rules.near / 3)
        gains: dict[tuple[str, int], float] = {}
        led = sum(self._lead(gun, friends, gains) for gun in guns)
        return (
            self.succeed("{} mind their aim", led) if led else self.fail("no friend is in the way")
        )

    def _lead(
        self, gun: Entity, friends: Grid[Entity], gains: dict[tuple[str, int], float]
    ) -> bool:
        rules, orders, kind = self.rules, self.orders, self.rules.types[gun.type]
        sight = max(kind.sight or 0, kind.range) + rules.near / 4
        around = self.view.enemy_grid.nearest(MOST_TARGETS, sight + rules.near / 4, gun)
        foes = [foe for foe in around if rules.damage(gun.type, foe.type)]
        for foe in foes:
            if (gun.type, foe.id) not in gains:
                gains[gun.type, foe.id] = self._gain(gun, foe, friends)
        if not (bad := [foe for foe in foes if gains[gun.type, foe.id] < 0]):
            return False
        in_range = (f for f in foes if distance(gun, f) <= rules.span(gun.type, f.type))
        best = max(in_range, key=lambda foe: gains[gun.type, foe.id], default=None)
        was_held = orders.held.get(gun.id) == "splash"
        orders.hold([gun], "splash")
        if best and gains[gun.type, best.id] >= 0:
            if (gun.order, gun.target) != ("attack", best.id):
                orders.tell("attack", [gun.id], best.id)
        elif gun.order != "move" or not was_held:
            gap = distance(gun, nearest(bad, gun) or gun)
            refuge = away_from(bad, gun, max(sight - gap, 0) + rules.catalogue.cell) or gun
            if gap < sight or gun.order != "idle":
                orders.tell("move", [gun.id], *self.view.on_map(refuge.x, refuge.z))
        return True

    def _gain(self, gun: Entity, foe: Entity, friends: Grid[Entity]) -> float:
        """The worth that a shot at it would destroy, less what it would cost."""
        rules, types = self.rules, self.rules.types
        radius = types[gun.type].splash + rules.catalogue.cell / 2

        def harm(victims: list[Entity]) -> float:
            return sum(
                rules.damage(gun.type, v.type) * (rules.price(v.type) or 1) / types[v.type].hp
                for v in victims
                if v.id != gun.id
            )

        # A fighter runs at its nearest enemy, and stops where it has that in range.
        first = friends.nearest(1, radius + types[foe.type].speed * AHEAD_SECONDS, foe)
        closes = first and types[foe.type].dps and rules.reach(foe.type) <= radius
        hurt = friends.within(radius, first[0] if closes else foe)
        return harm(self.view.enemy_grid.within(radius, foe)) - FRIENDS_COUNT * harm(hurt)
