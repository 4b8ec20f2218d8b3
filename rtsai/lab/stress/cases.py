"""A symptom as a file for `rtsai test`, and as a report that opens where it begins."""

import os
import re
from pathlib import Path
from typing import Any

from rtsai.core.errors import RtsaiError
from rtsai.core.files import write_whole
from rtsai.core.scalars import clock
from rtsai.hosts.engines import BUILT_IN, DEFAULT_HOST
from rtsai.lab.documents.yamltext import block, comment, flow
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.outputs import MATCH_REPORT, STRESS_TEST, with_checksum
from rtsai.lab.overwriting import Output
from rtsai.lab.plan_tests.files import load_tests
from rtsai.lab.plan_tests.running import run_test
from rtsai.lab.report.symptoms.signs import SYMPTOMS
from rtsai.lab.stress.hunt import Catch, Trial
from rtsai.skirmish.plan.extending import JOINT

SUFFIXES = {".test.yaml": STRESS_TEST, ".html": MATCH_REPORT}


def outputs_for(folder: Path, trials: list[Trial]) -> list[Output]:
    """The folder, and those of its files that these matches might replace."""
    stems = [_stem(trial, kind) for trial in trials for kind in SYMPTOMS]
    files = ((folder / (stem + end), kind) for stem in stems for end, kind in SUFFIXES.items())
    taken = (Output("--output", file, kind) for file, kind in files if os.path.lexists(file))
    return [Output("--output", folder, names=()), *taken]


def write_case(folder: Path, catch: Catch, loaded: Players) -> tuple[Path, Path | None]:
    """The test, and the report of its failure. A game that is not deterministic may have none."""
    test, report = (folder / (_stem(catch.trial, catch.symptom.kind) + end) for end in SUFFIXES)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RtsaiError(f"{folder}: cannot write it: {error.strerror}") from error
    write_whole(test, with_checksum(_text(catch, loaded, folder)))
    [written], given = load_tests(test), Sources(loaded.sources.host)
    verdict = run_test(written, given, lambda verdict: report if verdict.failures else None)
    return test, verdict.report


def _stem(trial: Trial, kind: str) -> str:
    plan = re.sub(r"[^\w+-]+", "-", trial.fixture.players[0].label)[:60]
    return f"{plan}-{trial.fixture.seed}-{kind}"


def _text(catch: Catch, loaded: Players, folder: Path) -> str:
    trial, symptom, host = catch.trial, catch.symptom, loaded.sources.host
    own_host = "" if host in BUILT_IN else f" Run it with --host {host}."
    lines = [
        *comment(f"Found by `rtsai stress`, at {clock(symptom.since)}: {symptom.title}.{own_host}")
    ]
    lines += block({"name": f"p1 shows no {symptom.kind} symptom", **_match(trial, loaded, folder)})
    lines += ["happen:"] * bool(trial.mishaps)
    for mishap in trial.mishaps:
        lines += [*comment(mishap.name, "  "), *(f"  - {flow(each)}" for each in mishap.entries)]
    expected = {"until": clock(trial.seconds), "symptom": symptom.kind, "atMost": 0}
    return "\n".join([*lines, "expect:", f"  - {flow(expected)}", ""])


def _match(trial: Trial, loaded: Players, folder: Path) -> dict[str, Any]:
    fixture, sources = trial.fixture, loaded.sources

    def path(file: str | Path) -> str:
        """As the test's folder sees it."""
        try:
            steps = Path(os.path.relpath(os.path.realpath(file), folder.resolve())).as_posix()
        except ValueError:  # It is on another drive.
            return os.path.realpath(file)
        return steps if "/" in steps else f"./{steps}"

    def player(name: str) -> str:
        parts = loaded.parts_of(name)
        return JOINT.join(path(part) if loaded.is_file(part) else part for part in parts)

    fields = {
        "host": sources.host if sources.host in BUILT_IN.keys() - {DEFAULT_HOST} else None,
        "players": [player(each.source) for each in fixture.players],
        "teams": list(fixture.teams) if fixture.teams[2:] else None,
        "races": list(fixture.races) or None,
        "plans": [*map(path, sources.plans)] or None,
        "mods": [*map(path, sources.mods)] or None,
        "rules": sources.rules and path(sources.rules),
        "map": path(fixture.map) if fixture.map and fixture.map_data is not None else fixture.map,
        "seed": fixture.seed,
        "fog": fixture.fog,
    }
    return {key: value for key, value in fields.items() if value is not None}
