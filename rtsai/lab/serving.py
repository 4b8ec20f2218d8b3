"""The bridge as a program, with what it can do besides playing: test the engine, and write files.

`rtsai serve`, `python -m rtsai.hosts.bridge` and the frozen bridge all run this. It needs none of
the commands' packages, except Jinja2 for a report.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from importlib.util import find_spec
from math import floor
from pathlib import Path
from typing import Any

from rtsai.core.errors import HostError, RtsaiError
from rtsai.core.yamlfiles import SUFFIXES, document_files
from rtsai.hosts.bridge.described import write_description
from rtsai.hosts.bridge.messages import Hello, Reload, Update
from rtsai.hosts.bridge.session import BridgedMatch, converse, paths_in
from rtsai.hosts.bridge.wire import EngineGone, Exchange, Line, over_streams
from rtsai.lab.outputs import CATALOGUE, MATCH_REPORT
from rtsai.lab.overwriting import FORCE_HELP, Output, check_outputs, same_file

SUMMARY = "Play for an engine in another language, in JSON lines on standard input and output."
HELP = {
    "conformance": "Try the engine on the promises of the services, not the plans.",
    "report": "Write a page about the match when it ends, or when the engine does.",
    "catalogue": "Write what the engine says of its game, for `--host FILE.json`.",
}


def serve(
    conformance: bool,
    report: Path | None,
    catalogue: Path | None,
    force: bool,
    note: Callable[[str], object],
) -> None:
    """Talk to the engine until it has gone. `note` takes what is meant for a person."""
    if conformance and (report or catalogue):
        raise RtsaiError("--conformance plays no match; give it without --report and --catalogue")
    if report and not find_spec("jinja2"):
        raise RtsaiError("--report needs a package that is not installed: pip install jinja2")
    files = _Files(report, catalogue, force)
    first, exchange = over_streams(sys.stdin.buffer, sys.stdout.buffer)
    if conformance:
        _examine(first, exchange, note)
        return
    converse(first, exchange, files.begin)
    if files.match:
        files.match.finish()


def main(words: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=SUMMARY)
    parser.add_argument("command", nargs="?", choices=["serve"], help="It may be left out.")
    parser.add_argument("--conformance", action="store_true", help=HELP["conformance"])
    for name, file in (("report", "FILE.html"), ("catalogue", "FILE.json")):
        parser.add_argument(f"--{name}", action=_Once, type=Path, metavar=file, help=HELP[name])
    parser.add_argument("--force", action="store_true", help=FORCE_HELP)
    given = parser.parse_args(words)
    note = partial(print, file=sys.stderr)
    try:
        serve(given.conformance, given.report, given.catalogue, given.force, note)
    except RtsaiError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:  # A terminal sends it to the game and its children alike.
        sys.exit(130)


class _Once(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, given: Any, value: Any, option_string: Any = None
    ) -> None:
        if getattr(given, self.dest):
            parser.error(f"--{self.dest} may be given only once")
        setattr(given, self.dest, value)


def _examine(first: Line | None, exchange: Exchange, note: Callable[[str], object]) -> None:
    from rtsai.testing.bridged import examine_engine

    verdicts = examine_engine(first, exchange).values()
    note("\n".join(map(str, verdicts)))
    if broken := [verdict.promise for verdict in verdicts if verdict.outcome == "broken"]:
        raise HostError(f"the engine breaks these promises: {', '.join(broken)}")


class _Files:
    """The files to write. Which files are read is known only from the engine's messages."""

    def __init__(self, report: Path | None, catalogue: Path | None, force: bool) -> None:
        self.report, self._catalogue, self._force = report, catalogue, force
        self.match: _RecordedMatch | None = None
        self.refuse_overwriting(())

    def refuse_overwriting(self, sources: Sequence[object]) -> None:
        paths, inputs = paths_in(sources), list[Path]()
        for path in paths:
            with suppress(RtsaiError):  # Reading the plans will say what is wrong with it.
                inputs += document_files(path)
        outputs = [
            Output("--report", self.report, MATCH_REPORT),
            Output("--catalogue", self._catalogue, CATALOGUE),
        ]
        check_outputs(outputs, inputs, self._force)
        for out in filter(None, [self.report, self._catalogue]):
            if out.suffix.lower() in SUFFIXES and any(same_file(out.parent, p) for p in paths):
                raise RtsaiError(f"{out} would be read as a plan; write it to another folder")

    def begin(self, hello: Hello, ask: Exchange) -> BridgedMatch:
        self.refuse_overwriting([*hello.plans, *hello.mods])
        if self._catalogue:  # First, since a game that has no plans yet is refused.
            write_description(hello, self._catalogue)
        if not self.report:
            return BridgedMatch(hello, ask)
        self.match = _RecordedMatch(hello, ask, self, self.report)
        return self.match


class _RecordedMatch(BridgedMatch):
    def __init__(self, hello: Hello, ask: Exchange, files: _Files, report: Path) -> None:
        from rtsai.lab.report.recorder import Recorder

        super().__init__(hello, ask)
        self._files, self._report, self._is_written = files, report, True
        self._recording = ExitStack()
        self._recorder = self._recording.enter_context(Recorder(self.ai))

    def handle(self, message: object) -> object:
        if isinstance(message, Reload):
            self._files.refuse_overwriting(message.plans or ())
        value = super().handle(message)
        if isinstance(message, Update) and not message.over:
            self._is_written = False
        elif isinstance(message, Update) and not self._is_written:
            self._write()  # While the engine can still be asked how it ended.
        return value

    def next_update(self) -> float:
        """The report has a frame for each second, whether or not anybody thinks in it."""
        return min(super().next_update(), floor(self.ai.host.clock()) + 1)

    def finish(self) -> None:
        self._recording.__exit__(EngineGone, EngineGone(), None)
        if not self._is_written:
            self._write()

    def _write(self) -> None:
        self._is_written = True
        self._recorder.write_report(self._report)
