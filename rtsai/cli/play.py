"""`rtsai play`."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer
from attrs import evolve

from rtsai.cli import options
from rtsai.cli.output import AsJson, answer, hushed, note, say
from rtsai.core.errors import RtsaiError
from rtsai.core.scalars import clock
from rtsai.hosts.engines import DEFAULT_HOST, sources_of
from rtsai.lab.match.account import account
from rtsai.lab.match.plan_names import squad_names
from rtsai.lab.match.players import Players, Sources, require_sandbox
from rtsai.lab.match.playing import Match
from rtsai.lab.match.saves import resume_match, savable, save_match
from rtsai.lab.match.story import Cue, cue_from
from rtsai.lab.outputs import MATCH_REPORT, REPLAY, SAVED_MATCH
from rtsai.lab.overwriting import Output, check_outputs, same_file
from rtsai.lab.report.recorder import Recorder

REPLAY_FILES = ("commands.txt", "metadata.json")
"""What 0 A.D. puts in the folder of a replay."""
PLAYER_HELP = f"{options.PLAYER_HELP} With `you`, you play that seat in your browser."
WATCH_SPEED = 10


def play(
    players: Annotated[
        list[str] | None, typer.Argument(metavar="PLAYER PLAYER...", help=PLAYER_HELP)
    ] = None,
    host: options.MaybeHost = None,
    plans: options.Plans = None,
    rules: options.Rules = None,
    mods: options.Mods = None,
    map: options.Map = None,
    races: options.Races = None,
    seed: options.MaybeSeed = None,
    fog: options.Fog = None,
    minutes: options.Minutes = None,
    teams: Annotated[
        str | None, typer.Option(metavar="1,1,2,2", help="Each seat's team; else each is alone.")
    ] = None,
    story: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE[@TIME]", help="Set a story variable, at the start or at that time."
        ),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the match as it stops.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with a saved match.")
    ] = None,
    report: options.Report = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the engine's own replay (0 A.D.).")
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Show the trees live, and reload edited plans.")
    ] = False,
    page: Annotated[
        bool, typer.Option("--page", help="Watch in the browser, where the trees can be edited.")
    ] = False,
    speed: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            min=0.1,
            callback=options.a_number,
            help=f"Times real time: {WATCH_SPEED} with --watch, and 1 in the browser.",
        ),
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The page's; else any free port.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page, or only print its address.")] = True,
    force: options.Force = False,
    as_json: AsJson = False,
) -> None:
    """Play one match, and tell who won and how."""
    names = players or []
    if resume and any(
        o is not None for o in (*names, plans, rules, mods, map, races, seed, fog, teams)
    ):
        raise typer.BadParameter("a saved match has its own players, game, map and seed")
    if not resume and len(names) < 2:
        raise typer.BadParameter("give two players or more, as in: rtsai play hard normal")
    sides = _teams(teams, len(names)) if teams else ()
    cues = _cues(story or [])
    if page and watch:
        raise typer.BadParameter(
            "--page shows the match in the browser, and --watch here; give one"
        )
    if page and host:
        require_sandbox(host, "--page works")
    outputs = [
        Output("--save", save, SAVED_MATCH),
        Output("--report", report, MATCH_REPORT),
        Output("--replay", replay, REPLAY, REPLAY_FILES),
    ]
    sources = Sources(host or DEFAULT_HOST, plans or (), rules, mods or (), races)

    def start() -> Match:
        loaded = Players(sources)
        fixture = loaded.fixture(loaded.seated(names), fog, map)
        check_outputs(outputs, loaded.inputs(map), force)
        match = Match(evolve(fixture, teams=sides, seed=seed or 0, story=cues), minutes, replay)
        match.notes |= sources.notes()
        return match

    def go_on(saved: Path) -> Match:
        # A save may replace the match that it continues, since it holds all of that match.
        kept = [] if save and same_file(save, saved) else [saved]
        check_outputs(outputs, [*kept, *sources_of(sources.host)], force)
        return resume_match(saved, minutes, host, cues)

    with hushed(), ExitStack() as stack:
        match = stack.enter_context(go_on(resume) if resume else start())
        for cue in cues:
            if cause := match.fixture.why_unread(cue):
                raise RtsaiError(f"--story: {cause}")
        if save:
            savable(match)
        seated = any(player.is_person for player in match.fixture.players)
        if seated or page:
            from rtsai.cli.you import play_in_browser

            require_sandbox(match.fixture.host, "--page works")
            if seated and minutes is None:
                match.limit = 60 * options.MAX_MINUTES
            match, recorder = play_in_browser(match, speed or 1, port, browser)
        else:
            only = None if report else list(match.names)
            recorder = stack.enter_context(Recorder(match.ai, match.names, only))
            if watch:
                from rtsai.cli.watch import watch as watch_match

                watch_match(match, speed or WATCH_SPEED)
            else:
                match.run()
        result = match.result() | {"findings": _findings(match, recorder)}
        if save:
            save_match(match, save)
        if report:
            recorder.write_report(report)
    if replay and not os.path.isdir(replay):  # noqa: PTH112 (never raises)
        note(f"warning: {match.fixture.host} keeps no replay of its own; try --report")
    if as_json:
        answer(result)
    else:
        say("\n".join(account(result, squad_names(match.fixture.plans))))


def _findings(match: Match, recorder: Recorder) -> list[dict[str, object]]:
    return [
        {"faction": faction, "kind": f.kind, "key": f.key, "title": f.title, "cause": f.cause}
        | {"advice": f.advice, "edit": f.edit, "field": f.field, "at": f.at, "spans": f.spans}
        for faction in match.names
        for f in (recorder.findings(faction) if match.game.started() else ())
    ]


def _cues(texts: list[str]) -> tuple[Cue, ...]:
    cues: dict[tuple[str, float], Cue] = {}
    for text in texts:
        try:
            cue = cue_from(text)
        except ValueError as error:
            raise typer.BadParameter(f"--story {text}: {error}") from None
        if cues.setdefault((cue.name, cue.at), cue) is not cue:
            cause = f"{cue.name} is set twice at {clock(cue.at)}; give one of them another @TIME"
            raise typer.BadParameter(f"--story {text}: {cause}")
    return tuple(cues.values())


def _teams(text: str, seats: int) -> tuple[int, ...]:
    names = [name.strip() for name in text.split(",")]
    if len(names) != seats or not all(names) or len(set(names)) < 2:
        raise typer.BadParameter(f"--teams needs a team for each of {seats} seats, and two teams")
    order = list(dict.fromkeys(names))
    return tuple(order.index(name) + 1 for name in names)
