"""The nodes that begin and end every think, whatever the plan's own tree is."""

from collections.abc import Iterator

from rtsai.core.located import Located, Problem, SourceLocation, locate
from rtsai.skirmish.army.attack import BeginAttack
from rtsai.skirmish.army.distractions import AnswerFire, Disengage, SpotBait
from rtsai.skirmish.army.finishing import FinishGate
from rtsai.skirmish.army.recruiting import FormSquad, NotePosts, dismiss
from rtsai.skirmish.army.waves import SendWave
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.economy.build_order import BuildOrder
from rtsai.skirmish.economy.gathering import Evacuate, Gather
from rtsai.skirmish.economy.needs import Rebuild
from rtsai.skirmish.economy.producer import ConfirmSites, MeasureIncome, Produce
from rtsai.skirmish.economy.wants import Asking
from rtsai.skirmish.mechanics.table import MECHANICS
from rtsai.skirmish.nodes import VIEW, Blueprint, PlanLeaf
from rtsai.skirmish.tree import branches
from rtsai.skirmish.tree.document import STYLE
from rtsai.skirmish.tree.registry import OURS
from rtsai.skirmish.tree.resolving import Resolver
from rtsai.skirmish.tree.scope import Scope
from rtsai.skirmish.tree.squads import GamesSquads, SquadBranch
from rtsai.skirmish.view.memory import remember


def framed(
    name: str, place: SourceLocation, steps: list[Blueprint], resolver: Resolver
) -> Blueprint:
    """The root of a faction's tree."""
    root = Blueprint(branches.Each, None, steps, name, place=place)
    first = [*map(Blueprint, (RememberEnemies, MeasureIncome, ConfirmSites)), *root.preludes()]
    posts = {b.settings.name: b.settings for b in root.walk() if b.kind is FormSquad}
    if len(posts) > 1:
        first.append(Blueprint(NotePosts, [*posts.values()], name="NotePosts"))
    last = Blueprint(DismissUnled, resolver.claimants, name="DismissUnled"), Blueprint(SendOrders)
    root.children = [*first, *steps, *last]
    return root


def steps_of(document: Located, resolver: Resolver) -> list[Blueprint]:
    """Those of a tree document, with the nodes that every tree has if it does not place them."""

    def added(name: str, **keys: Located) -> Blueprint:
        return resolver.tree(Located({"use": Located(OURS + name), **keys}), Scope.at_the_root())

    def stock(name: str) -> dict[str, str]:
        """The plan's own version of the subtree, if it has one."""
        return {"use": OURS * (name in (resolver.games_own or ())) + name}

    own = resolver.tree(document, Scope.at_the_root())
    steps, kinds = flattened(own), {each.kind for each in own.walk()}
    resolver.problems += _twins(own)
    overruling = [row.node for row in MECHANICS if row.last and row.node in resolver.mechanics]
    steps[:0] = (added(name) for name in resolver.mechanics if name not in overruling)
    if Rebuild not in kinds:
        steps.insert(0, added("Rebuild", **{"with": locate({"lost": "vital"})}))
    if Gather in kinds and Evacuate not in kinds:
        steps.append(Blueprint(Evacuate))
    if FinishGate not in kinds and _attacks(own):
        finish = {"name": "Finish", "muster": {"use": f"{OURS}FinishGate"}, "do": stock("Finish")}
        steps.append(resolver.tree(locate({"squad": finish}), Scope.at_the_root()))
    if kinds.isdisjoint([AnswerFire, SpotBait, Disengage]):
        steps.append(resolver.tree(locate(stock("KeepFocus")), Scope.at_the_root()))
    steps += map(added, overruling)
    if GamesSquads not in kinds:
        style = {key: value for key in STYLE if (value := document.get(key))}
        steps.insert(0, added("GamesSquads", **style))
    if Produce not in kinds:
        steps.append(added("Produce"))
    else:
        resolver.problems += _never_granted(own)
    return steps


def _attacks(root: Blueprint) -> bool:
    """Whether it sends waves, or forms a squad that attacks."""
    formed = (b for b in root.walk() if b.kind is SquadBranch and not b.settings.muster)
    tasks = (each.kind for squad in formed for each in squad.walk())
    return BeginAttack in tasks or any(each.kind is SendWave for each in root.walk())


def flattened(blueprint: Blueprint) -> list[Blueprint]:
    if blueprint.kind is branches.Each and blueprint.name == "Each":
        return [each for child in blueprint.children for each in flattened(child)]
    return [blueprint]


def _never_granted(root: Blueprint) -> Iterator[Problem]:
    for node in reversed([*root.walk()]):
        if node.kind is Produce:
            break
        asks = isinstance(node.kind, type) and issubclass(node.kind, Asking | BuildOrder)
        if node.place and (asks or (node.kind is SquadBranch and node.settings.units)):
            cause = "its wants are never granted: it stands after the last Produce"
            yield Problem(node.place, node.path, cause)


def _twins(root: Blueprint) -> Iterator[Problem]:
    """Squads of one name are one squad, so they make sense only where a branch chooses."""

    def always(node: Blueprint) -> Iterator[Blueprint]:
        if node.kind is SquadBranch:
            yield node
        elif node.kind is branches.Each or (
            node.kind is branches.Selector and not node.children[1:]
        ):
            yield from (squad for child in node.children for squad in always(child))

    seen = set[str]()
    for squad in always(root):
        if squad.slot in seen and squad.place:
            yield Problem(squad.place, squad.path, f"duplicate name {squad.settings.name!r}")
        seen.add(squad.slot)


class RememberEnemies(PlanLeaf):
    """Keeps what fog has hidden, and counts who has died on each side."""

    view = VIEW.write()

    def act(self) -> bool:
        view = self.view
        remember(self.rules, view, self.state)
        return self.succeed("{} in sight, {} remembered", len(view.enemies), len(view.remembered))


class DismissUnled(Commander):
    """Frees the squads that no node has just led, and the claims of nodes that are gone."""

    settings: set[str]
    """The slots of the game's own nodes in the tree."""

    def act(self) -> bool:
        squads, state = self.squads, self.state
        if state.under_way and state.last_think is None:  # A person's army is its own to lead now.
            fighting = (u for u in self.roster.soldiers if u.order in ("attack", "attackMove"))
            squads.release(unit.id for unit in fighting if not squads.owner(unit.id))
        unled = [s for s in state.squads if s.kind != "claim" and s not in squads.tended]
        for squad in unled:
            dismiss(state, squads, squad)
        for claim in squads.of_kind("claim"):
            in_a_squad = any(claim.owner.startswith(f"#{squad.id} ") for squad in state.squads)
            if not (in_a_squad or claim.owner in self.settings):
                squads.end(claim)
        return (
            self.succeed("{} dismissed", len(unled)) if unled else self.fail("every squad is led")
        )


class SendOrders(Commander):
    """Gives the host the units' orders, and sends on the units that no mechanic holds any more."""

    def act(self) -> bool:
        sent, released = self.orders.send()
        return self.succeed(
            "{} ordered, {} sent on, {} held", sent, released, len(self.orders.held)
        )
