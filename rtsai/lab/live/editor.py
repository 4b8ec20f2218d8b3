"""A page's edits: each is checked, written to the plan's file, and applied to the running match."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from attrs import Factory, frozen

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.files import write_whole
from rtsai.core.located import DocumentError, FieldPath
from rtsai.lab.documents.splicing import YamlText
from rtsai.lab.editing import forms, palette, reshaping
from rtsai.lab.editing.opening import Opened, open_plan
from rtsai.lab.editing.outline import CHOOSING, Node
from rtsai.lab.editing.plan_text import PlanText, followed_by
from rtsai.lab.live.live_tree import address
from rtsai.lab.live.session import Session
from rtsai.lab.match.edits import content_of
from rtsai.skirmish.plan.checking import unknown_places
from rtsai.skirmish.plan.names import with_own_names

Reply = dict[str, Any]


@frozen
class Request:
    """It names a node and never a file, so only the plans of this match can be written."""

    do: Literal[
        "open", "set", "offers", "add", "move", "switch", "remove", "undo", "redo", "reload"
    ]
    faction: str = ""
    home: str = ""
    version: int = 0
    """That of the plans when the page was last told of this node."""
    typed: dict[str, str] = Factory(dict)
    """By the labels of the form."""
    name: str = ""
    """What to add."""
    inside: bool = False
    way: reshaping.Way = "up"
    trying: bool = False
    """Whether it is only to be checked."""


class Change(NamedTuple):
    faction: str
    file: Path
    before: bytes
    after: bytes
    home_before: FieldPath
    home_after: FieldPath

    def reversed(self) -> "Change":
        return Change(*self[:2], self.after, self.before, self.home_after, self.home_before)


class Editor:
    def __init__(self, session: Session) -> None:
        self._session, self._edits = session, session.edits
        self._done: list[Change] = []
        self._undone: list[Change] = []
        self._opened: dict[tuple[str, int], Opened] = {}

    def status(self) -> dict[str, bool]:
        return {"undo": bool(self._done), "redo": bool(self._undone)}

    def answer(self, request: Request) -> Reply:
        """If it has an `error`, nothing has changed."""
        try:
            return self._answer(request)
        except DocumentError as error:
            causes = dict.fromkeys(
                _in_short(problem.path, problem.message) for problem in error.problems
            )
            return {"error": "\n".join(causes)}
        except RtsaiError as error:
            return {"error": str(error), "behind": self._edits.behind}

    def _answer(self, request: Request) -> Reply:
        if request.do in ("undo", "redo"):
            return self._undo(*[self._done, self._undone][:: 1 if request.do == "undo" else -1])
        if request.do == "reload":
            self._session.tell(self._edits.reload(self._session.match))
            return {}
        opened = self._open(request.faction)
        text = opened.text
        if request.do != "open" and request.version != self._edits.version:
            raise RtsaiError("the plan has changed meanwhile; look at the node again")
        node = next((each for each in text.outline.walk() if address(each) == request.home), None)
        if node is None:
            raise RtsaiError("this node is no longer in the plan")
        if request.do == "open":
            return self._form(request.faction, node.home)
        if request.do == "offers":
            return self._offers(text, node, request)
        edited, home = _EDITS[request.do](text, node, request)
        if edited.text != text.text:
            before = self._edits.contents.get(text.file) or text.text.content()
            after = edited.text.content()
            change = Change(request.faction, text.file, before, after, node.home, home)
            self._make(change, opened, request)
        return {} if request.trying else self._form(request.faction, home)

    def _make(self, change: Change, opened: Opened, request: Request) -> None:
        seat = self._seat(change.faction)
        renamed = {seat: opened.source} if opened.is_copy else {}
        if not self._check(change, renamed) and request.do != "set":
            raise RtsaiError("that changes nothing: a layer or a mod may be laid over this node")
        if not request.trying:
            self._write(change, renamed)
            self._done.append(change)
            self._undone.clear()
            if request.do != "set":
                self._session.pause_at = None  # Its node may have moved.

    def _undo(self, source: list[Change], goal: list[Change]) -> Reply:
        if not source:
            raise RtsaiError("there is nothing more to take back")
        change = source[-1].reversed()
        self._require_unchanged(change.file, change.before)
        self._check(change, {})
        self._write(change, {})
        goal.append(change)
        source.pop()
        self._session.pause_at = None
        return self._form(change.faction, change.home_after)

    def _check(self, change: Change, renamed: dict[int, str]) -> bool:
        """Raises all that is wrong with it, and says whether the plan would differ."""
        match, seat = self._session.match, self._seat(change.faction)
        drafts = {change.file: YamlText.of(change.after).text}
        loaded, players = self._edits.read(match, renamed, drafts)
        match.check(players)
        places = self._session.game.named_places()
        for plan in players[seat].plans:
            if problems := unknown_places(plan, loaded.catalogue, places):
                raise DocumentError(problems)
        return players[seat].plans != match.fixture.players[seat].plans

    def _write(self, change: Change, renamed: dict[int, str]) -> None:
        file = change.file
        self._require_unchanged(file, None if renamed else change.before)
        if not (renamed or os.access(file, os.W_OK)):
            raise RtsaiError(f"{file} is read-only")
        mode = None if renamed else file.stat().st_mode
        write_whole(file, change.after)
        if mode is not None:
            file.chmod(mode)
        self._session.tell(self._edits.reload(self._session.match, renamed), f"It is in {file}.")

    def _require_unchanged(self, file: Path, content: bytes | None) -> None:
        if content_of(file) != content:
            raise RtsaiError(f"{file} has changed on disk, so it is left as it is")

    def _seat(self, faction: str) -> int:
        match = self._session.match
        planned = [each.id for each in match.game.factions() if match.ai.plan(each.id)]
        if faction not in planned:
            raise RtsaiError(unknown("faction with a plan", faction, planned))
        return [each.id for each in match.game.factions()].index(faction)

    def _open(self, faction: str) -> Opened:
        match, edits, seat = self._session.match, self._edits, self._seat(faction)
        player, race = match.fixture.players[seat], match.game.factions()[seat].race
        if player.source in edits.lost:
            raise RtsaiError(f"{player.source} cannot be read, so it cannot be edited")
        if edits.behind:
            raise RtsaiError("the plans' files have errors, or differ from what is played")
        if (key := (faction, edits.version)) not in self._opened:
            loaded, players = edits.read(match)
            if players[seat].plans != player.plans:
                raise RtsaiError("a plan's file has just changed on disk")
            self._opened = {key: open_plan(loaded, players[seat], race, edits.contents.get)}
        return self._opened[key]

    def _form(self, faction: str, home: FieldPath) -> Reply:
        opened = self._open(faction)
        text = opened.text
        node = text.outline.find(home) or text.outline
        is_fixed, held = not node.home or node.home[0] == CHOOSING, text
        lines = []
        for line in forms.lines_of(text, node):
            held = held.holding(line.path)
            lines.append(line.described(held.value(line.path)) | {"note": _laid_over(text, line)})
        return {
            "faction": faction,
            "version": self._edits.version,
            "homes": [address(each) for each in node.lineage()],
            "about": _about(text, node),
            "note": _where_it_goes(opened, node),
            "lines": lines,
            "names": self._names(text),
            "off": node.is_off,
            "fixed": is_fixed,
            "holds": bool(not node.home or node.list_home),
        }

    def _offers(self, text: PlanText, node: Node, request: Request) -> Reply:
        parent = node if request.inside else node.parent
        return {
            "offers": [
                {"name": offer.name, "about": offer.about}
                | {
                    "lines": [
                        each.described(offer.value(each)) for each in offer.lines(text, parent)
                    ]
                }
                for offer in palette.offers(text, node, request.inside)
            ]
        }

    def _names(self, text: PlanText) -> dict[str, list[str]]:
        """To complete what is typed. Of the variables, those of three parts at most."""
        game = self._session.game
        names = with_own_names(game.catalogue(), [text.plan], game.named_places())
        return {key: [n for n in some if n.count(".") < 3] for key, some in names.items()}


def _set(text: PlanText, node: Node, request: Request) -> reshaping.Reshaped:
    lines = {line.label: line for line in forms.lines_of(text, node)}
    for label, typed in request.typed.items():
        if label not in lines:
            raise RtsaiError(unknown("setting", label, lines))
        text = forms.filled_in(text, lines[label], typed)
    return text, node.home


def _add(text: PlanText, node: Node, request: Request) -> reshaping.Reshaped:
    offers = {offer.name: offer for offer in palette.offers(text, node, request.inside)}
    if not (offer := offers.get(request.name)):
        raise RtsaiError(unknown("node for this place", request.name, offers))
    lines = offer.lines(text, node if request.inside else node.parent)
    return reshaping.add(text, node, offer.filled_in(lines, request.typed), request.inside)


_EDITS: dict[str, Callable[[PlanText, Node, Request], reshaping.Reshaped]] = {
    "set": _set,
    "add": _add,
    "move": lambda text, node, request: reshaping.move(text, node, request.way),
    "switch": lambda text, node, _: reshaping.switch(text, node),
    "remove": lambda text, node, _: reshaping.remove(text, node),
}


def _in_short(path: FieldPath, cause: str) -> str:
    """The line of a draft means nothing to a person at a form."""
    key = next((step for step in reversed(path) if isinstance(step, str)), "")
    return f"{key}: {cause}" if key and not isinstance(path[-1], int) else cause


def _about(text: PlanText, node: Node) -> str:
    if not node.home:
        return "The plan itself."
    if node.kind:
        return node.kind.about
    if node.subtree:
        return str(node.children[0].doc.at("about").value or "A subtree of this plan.")
    key = next((key for key in ("squad", "not", node.branch) if key and node.doc.get(key)), "when")
    return palette.ABOUT[key]


def _where_it_goes(opened: Opened, node: Node) -> str:
    text = opened.text
    words = [f"The first change makes a copy, {text.file}."] * opened.is_copy
    part = next((each for each in node.lineage() if each.is_part), None)
    if node.derived and part and not node.entry:
        then = f"which then no longer follows {followed_by(part, text.plan)}"
        words.append(f"Any change but to a field writes out {part.home[1]}, {then}.")
    elif node.home[:1] == ("trees",) and not (node.derived or text.holds(node.home)):
        words.append(f"A change writes out the subtree {node.home[1]} in {text.file.name}.")
    return " ".join(words)


def _laid_over(text: PlanText, line: forms.Line) -> str:
    key = str(line.path[0])
    differs = key not in ("tree", "trees") and text.plan.document().get(
        key
    ) != text.base.document().get(key)
    return "A `scale`, an `add`, a layer or a mod changes this afterwards." * differs
