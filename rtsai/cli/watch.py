"""`play --watch`: the economies and the trees in the terminal, and plans edited as they play."""

import sys
import time
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from rtsai.cli.output import printable
from rtsai.core.scalars import clock
from rtsai.core.tree import NodeTrace, Outcome
from rtsai.lab.match.edits import Edit, Edits
from rtsai.lab.match.playing import Match
from rtsai.lab.report.economy import read_economy
from rtsai.skirmish.tree.squads import NO_SQUAD

REDRAW_SECONDS = 0.125
TREE_COLUMNS = 58
"""The least width in which a tree leaves room for its reasons."""
NOTICE_LINES = 6

_MARKS: dict[Outcome, tuple[str, str]] = {
    "success": ("+", "cyan"),
    "failure": ("x", "yellow"),
    "running": (">", "green"),
    "skipped": (".", "dim"),
}


def watch(match: Match, speed: float) -> None:
    """Play to the end at `speed` times real time, and apply each edit."""
    console, edits = Console(file=sys.stderr), Edits(match)
    view = View(match, edits.files)
    with Live(console=console, screen=console.is_terminal, auto_refresh=False) as live:
        goal = match.game.clock()
        while not match.finished:
            redraw_at = time.monotonic() + REDRAW_SECONDS
            if edit := edits.apply(match):
                view.tell(edit)
                if not console.is_terminal:
                    console.print(view.notice, soft_wrap=True)
            live.update(view.draw(*console.size), refresh=True)
            # An engine that cannot keep up runs as fast as it can, and owes nothing afterwards.
            goal = min(goal, match.game.clock()) + speed * REDRAW_SECONDS
            while not match.finished and match.game.clock() < goal:
                match.step()
                if time.monotonic() > redraw_at:
                    break
            time.sleep(max(0, redraw_at - time.monotonic()))
        live.update(view.draw(*console.size))


class View:
    """One screen: a line for each faction, a notice, and as many trees as there is room for."""

    def __init__(self, match: Match, files: Sequence[Path]) -> None:
        self._match = match
        self._types = {kind.id: kind for kind in match.game.catalogue().types}
        self._order = [faction.id for faction in match.game.factions()]
        self.notice = _text("Save a plan's file and it is applied." if files else "", "dim")

    def tell(self, edit: Edit) -> None:
        """Say how an edit went, and bring the edited plan's tree to the front."""
        self._order.sort(key=lambda faction: faction not in edit.factions)
        self.notice = _text(edit.text, "bold red" if edit.failed else "bold cyan")

    def draw(self, width: int, height: int) -> RenderableType:
        ai, game = self._match.ai, self._match.game
        notice = self.notice.wrap(Console(width=width), width)[:NOTICE_LINES]
        room = height - len(game.factions()) - len(notice) - 3
        shown = [f for f in self._order if ai.plan(f)][: max(1, width // TREE_COLUMNS)]
        trees = Table.grid(*(Column(ratio=1) for _ in shown), padding=(0, 2), expand=True)
        trees.add_row(*(_tree(faction, ai.explain(faction), room) for faction in shown))
        return Group(self._economies(), Text(), *notice, Text(), trees)

    def _economies(self) -> Table:
        game, players = self._match.game, self._match.fixture.players
        items = game.catalogue().items
        headings = map(_text, (*items, "workers", "idle", "supply", "army"))
        table = Table(
            Column(clock(game.clock()), no_wrap=True, max_width=24),
            *(Column(heading, justify="right", min_width=4) for heading in headings),
            box=None,
            pad_edge=False,
        )
        for faction, player in zip(game.factions(), players, strict=False):
            now = read_economy(game, faction.id, game.entities(faction.id), self._types)
            supply = f"{now.supply.used}/{now.supply.capacity}" if now.supply else "-"
            stock = (int(now.stock.get(item, 0)) for item in items)
            figures = (*stock, now.workers, now.idle_workers, supply, now.soldiers)
            table.add_row(_text(f"{faction.id} {player.label}"), *map(str, figures))
        return table


def _tree(faction: str, traces: Sequence[NodeTrace], room: int) -> Text:
    """As much of the tree as fits. A branch that is cut off gives its child's reason."""
    rows = _fitted(list(traces), room)
    lines = []
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        mark, style = _MARKS[row.status]
        is_open = below is not None and below.depth > row.depth
        name = row.name if row.depth else f"{faction} {row.name}"
        line = Text.assemble("  " * row.depth, (mark, style), " ")
        line += _text(name, "dim" if row.status == "skipped" else "bold" if is_open else "")
        lines.append(line if is_open else line + _text(f"  {row.reason}", style))
    return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)


def _fitted(rows: list[NodeTrace], room: int) -> list[NodeTrace]:
    """Rules are folded first: unlike the nodes reached, they are the same from think to think."""
    room = max(room, 1)
    if len(rows) > room:
        rows = [row for index, row in enumerate(rows) if not _within_a_rule(rows, index)]
    if len(rows) > room:
        rows = [row for row in rows if row.status != "skipped" and row.reason != NO_SQUAD]
    if len(rows) > room:  # The end of the frame, and its nodes with nothing to do, tell least.
        rows = list(takewhile(lambda row: row.name != "KeepFocus", rows))
        rows = [row for row in rows if (row.depth, row.kind, row.status) != (1, "leaf", "failure")]
    while len(rows) > room and (deepest := max(row.depth for row in rows)) > 1:
        end = start = max(index for index, row in enumerate(rows) if row.depth == deepest)
        while rows[start - 1].depth == deepest:
            start -= 1
        rows = rows[:start] + rows[end + 1 :]  # One branch at a time, from the bottom.
    return rows[:room]


def _within_a_rule(rows: Sequence[NodeTrace], index: int) -> bool:
    parents = (row for row in reversed(rows[:index]) if row.depth < rows[index].depth)
    parent = next(parents, None)
    return rows[index].kind == "leaf" and parent is not None and parent.kind == "sequence"


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text, sys.stderr), style)
