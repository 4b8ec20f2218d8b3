"""`rtsai test`."""

from pathlib import Path
from textwrap import indent
from typing import Annotated, Any

import typer

from rtsai.cli import options
from rtsai.cli.output import AsJson, answer, hushed, say
from rtsai.core.errors import RtsaiError
from rtsai.core.events import log
from rtsai.core.located import DocumentError, Problem, collecting
from rtsai.hosts.engines import DEFAULT_HOST
from rtsai.lab.match.players import Sources
from rtsai.lab.outputs import MATCH_REPORT
from rtsai.lab.overwriting import Output, check_outputs
from rtsai.lab.plan_tests.fields import PlanTest
from rtsai.lab.plan_tests.files import files_of_tests, load_tests
from rtsai.lab.plan_tests.running import Verdict, run_test
from rtsai.lab.plan_tests.staging import stage


def test(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Test files, or folders with NAME.test.yaml files."),
    ],
    host: options.Host = DEFAULT_HOST,
    plans: options.Plans = None,
    rules: options.Rules = None,
    mods: options.Mods = None,
    races: options.Races = None,
    only: Annotated[
        str,
        typer.Option(
            "--only", "-k", metavar="TEXT", help="Run the tests with this in their names."
        ),
    ] = "",
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html",
            help="Write the match of a failed test, the next as FILE-2.html; else of the last.",
        ),
    ] = None,
    force: options.Force = False,
    as_json: AsJson = False,
) -> None:
    """Play the tests that YAML files describe. The status is 1 if any of them fails."""
    given, every = Sources(host, plans or (), rules, mods or (), races), _tests(paths)
    if not (tests := [each for each in every if only.casefold() in each.title.casefold()]):
        raise RtsaiError(f"--only: no test has {only!r} in its name")
    pages = iter(_pages(report, len(tests), every, given, force) if report else ())
    verdicts: list[Verdict] = []
    warnings: dict[str, None] = {}

    def page_for(verdict: Verdict) -> Path | None:
        all_pass = verdict.test is tests[-1] and not any(each.failures for each in verdicts)
        return next(pages) if verdict.failures or all_pass else None

    for each in tests:
        with hushed():
            verdict = run_test(each, given, page_for if report else None)
        verdicts.append(verdict)
        warnings |= dict.fromkeys(map(str, verdict.warnings))
        if not as_json:
            _tell(verdict)
    for warning in warnings:
        log.warning("%s", warning)
    failed = sum(bool(verdict.failures) for verdict in verdicts)
    if as_json:
        rows = list(map(_row, verdicts))
        answer(
            {
                "passed": len(tests) - failed,
                "failed": failed,
                "tests": rows,
                "warnings": [*warnings],
            }
        )
    else:
        say(f"{len(tests) - failed} passed, {failed} failed")
    if failed:
        raise typer.Exit(1)


def _tests(paths: list[Path]) -> list[PlanTest]:
    problems: list[Problem] = []
    tests: dict[Path, list[PlanTest]] = {}
    for path in paths:
        with collecting(problems):
            for file in files_of_tests(path):
                with collecting(problems):
                    tests[file] = load_tests(file)
    if problems:
        raise DocumentError(problems)
    return [each for in_file in tests.values() for each in in_file]


def _pages(
    first: Path, count: int, tests: list[PlanTest], given: Sources, force: bool
) -> list[Path]:
    """A name for each report that may be written, none of which any test reads."""
    pages = [
        first,
        *(first.parent / f"{first.stem}-{n}{first.suffix}" for n in range(2, count + 1)),
    ]
    inputs = [Path(each.origin.place.file) for each in tests]
    for each in tests:
        with hushed():
            inputs += stage(each, given).inputs
    check_outputs([Output("--report", page, MATCH_REPORT) for page in pages], inputs, force)
    return pages


def _tell(verdict: Verdict) -> None:
    mark = "FAIL" if verdict.failures else "ok  "
    say(f"{mark} {verdict.test.origin.place.file}: {verdict.test.title}")
    for failure in verdict.failures:
        say(indent(str(failure), " " * 5))
    if verdict.report:
        say(f"     wrote {verdict.report}")


def _row(verdict: Verdict) -> dict[str, Any]:
    return {
        "file": verdict.test.origin.place.file,
        "name": verdict.test.title,
        "passed": not verdict.failures,
        "seconds": verdict.seconds,
        "failures": list(map(str, verdict.failures)),
        "report": verdict.report and str(verdict.report),
    }
