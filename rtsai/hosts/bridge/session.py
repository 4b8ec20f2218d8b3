"""One match as the bridge plays it: each message from the engine, and what comes of it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import isfinite
from pathlib import Path
from typing import Any, cast

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.events import Payload, log
from rtsai.core.located import locate
from rtsai.core.settings import plain
from rtsai.core.yamlfiles import TextFile
from rtsai.hosts.bridge import messages
from rtsai.hosts.bridge.nodes import node_types_of
from rtsai.hosts.bridge.remote import Remote
from rtsai.hosts.bridge.wire import Aborted, EngineGone, Exchange, Line, decode, refusal
from rtsai.hosts.checked import raised
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Host
from rtsai.skirmish.opponent import RtsAi
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.layers import Layer
from rtsai.skirmish.plan.library import load_plans, read_plans, shipped_plans
from rtsai.skirmish.plan.mods import load_mod, mod_from
from rtsai.skirmish.plan.names import names_in

Begin = Callable[[messages.Hello, Exchange], "BridgedMatch"]


class Bridge:
    """The bridge without a process, as in a web page.

    `ask` is called with each question that a message raises, and returns the engine's answer.
    """

    def __init__(self, ask: Exchange, begin: Begin | None = None) -> None:
        self._ask, self._begin = ask, begin or BridgedMatch
        self._match: BridgedMatch | None = None
        self._busy = False

    def tell(self, line: Line) -> str:
        """The reply to a line: `done`, or an `error` after which all is as it was."""
        if self._busy:
            return refusal(RtsaiError("out of order: the next message must be 'answer'"))
        self._busy = True
        try:
            return self._reply(decode(line))
        except RtsaiError as error:
            return refusal(error)
        except Aborted:
            return refusal(RtsaiError("aborted: the rest of that think is left out"))
        except Exception as error:
            log.exception("the bridge failed on a message")
            return refusal(RtsaiError(f"the bridge {raised(error)}"))
        finally:
            self._busy = False

    def _reply(self, message: object) -> str:
        if self._match:
            return self._match.done(self._match.handle(message))
        if not isinstance(message, messages.Hello):
            raise RtsaiError("out of order: the next message must be 'hello'")
        self._match = self._begin(message, self._ask)
        return self._match.done(message.reply())


def converse(line: Line | None, exchange: Exchange, begin: Begin | None = None) -> None:
    """Reply to an engine's lines, from its first until it has gone."""
    bridge = Bridge(exchange, begin)
    with suppress(EngineGone):
        while line is not None:
            line = exchange(bridge.tell(line))


class BridgedMatch:
    """The opponent and the engine that it plays in, from `hello` on."""

    def __init__(self, hello: messages.Hello, ask: Exchange) -> None:
        self._remote, self._sources = Remote(hello, ask), hello.plans
        self._events: list[Payload] = []
        self._warned = 0
        mods = [
            load_mod(file)
            if (file := self.file_of(mod, "mods", n))
            else mod_from(mod, f"mods[{n}]")
            for n, mod in enumerate(hello.mods)
        ]
        plans = self._plans(hello.plans, hello.catalogue) or None
        host, nodes = cast(Host, self._remote), node_types_of(hello.nodes, self._remote)
        self.ai = RtsAi(host, plans, mods, hello.difficulty, hello.seed, nodes)
        for event in dict.fromkeys(hello.events):
            self.ai.on(event, partial(self._note, event))
        for hook in dict.fromkeys(hello.hooks):
            self.ai.hook(hook, partial(self._remote.hook, hook))

    def file_of(self, source: Any, key: str, number: int) -> Path | TextFile | None:
        """The file that an entry of `plans` or `mods` stands for, unless it is a document."""
        if isinstance(source, dict) and source.keys() & {"file", "text"}:
            if {name: type(value) for name, value in source.items()} != {"file": str, "text": str}:
                raise RtsaiError(f"{key}[{number}]: must have only a `file` and a `text`, as text")
            return TextFile(**source)
        return _path(source) if isinstance(source, str) else None

    def _plans(self, sources: Sequence[Any], catalogue: Catalogue) -> list[Plan | Layer]:
        files = [self.file_of(source, "plans", n) for n, source in enumerate(sources)]
        from_files = load_plans(*filter(None, files), catalogue=catalogue)
        inline = [locate(sources[n], f"plans[{n}]") for n, file in enumerate(files) if not file]
        return from_files + read_plans(inline, names_in(catalogue), [*shipped_plans(), *from_files])

    def _note(self, event: str, payload: Payload) -> None:
        self._events.append({"event": event, **payload})

    def handle(self, message: object) -> object:
        """Act on a message, and return the value of its reply."""
        ai, remote = self.ai, self._remote
        remote.forget()
        match message:
            case messages.Update():
                remote.apply(message)
                ai.update()
            case messages.Save():
                return ai.save()
            case messages.Checksum():
                return ai.checksum()
            case messages.Load():
                ai.load(message.save)
                remote.rewind(message.clock, message.factions)
            case messages.SetPlan():
                self._set_plan(message.faction, message.plan)
            case messages.FormSquad():
                ai.form_squad(message.faction, message.squad, message.members)
            case messages.DismissSquad():
                return ai.dismiss_squad(message.faction, message.name)
            case messages.AskAlly():
                ai.ask_ally(message.faction, message.action, message.place, message.seconds)
            case messages.Reload():
                sources = self._sources if message.plans is None else message.plans
                ai.reload(self._plans(sources, remote.catalogue()) or shipped_plans())
                self._sources = sources
            case messages.Explain():
                return [row | {"nodes": plain(ai.explain(row["faction"]))} for row in ai.factions()]
            case messages.Hello():
                raise RtsaiError("out of order: the match has had its 'hello'")
            case _:
                raise RtsaiError("out of order: no question is open")
        return None

    def _set_plan(self, faction: str, plan: str) -> None:
        if faction not in (ours := [row["faction"] for row in self.ai.factions()]):
            raise RtsaiError(f"setPlan.faction: {unknown('computer faction', faction, ours)}")
        if not self.ai.set_plan(faction, plan):
            raise RtsaiError(f"setPlan.plan: unknown plan {plan!r}")

    def next_update(self) -> float:
        return self.ai.next_think()

    def done(self, value: object) -> str:
        due = self.next_update()
        events, self._events = self._events, []
        warnings, self._warned = self.ai.warnings[self._warned :], len(self.ai.warnings)
        return self._remote.done(
            events=events,
            warnings=warnings,
            nextThink=due if isfinite(due) and not self._remote.over() else None,
            **({} if value is None else {"value": value}),
        )


def paths_in(sources: Sequence[Any]) -> list[Path]:
    """The files and folders among a message's plans or mods."""
    return [_path(source) for source in sources if isinstance(source, str)]


def _path(text: str) -> Path:
    """An empty path would name the current folder."""
    if not text or not text.isprintable():
        raise RtsaiError(f"{text[:40]!r} is not a path")
    return Path(text)
