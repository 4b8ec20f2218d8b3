"""Surveying the game that a command's options name."""

from attrs import evolve

from rtsai.core.errors import HostError
from rtsai.core.events import log
from rtsai.hosts.engines import host_capabilities
from rtsai.lab.match.playing import Fixture, Match, Player
from rtsai.lab.search.survey.start import Start, observe
from rtsai.lab.search.survey.survey import Survey
from rtsai.lab.tournament.schedule import Terms


def surveyed(terms: Terms) -> list[Survey]:
    """A survey for each race that `--races` names, or else for each in a match's catalogue."""
    loaded, nobody = terms.loaded, Player("nobody", "nobody")
    seats = max(len((loaded.sources.races or "").split(",")), 2)
    fixture = loaded.fixture([nobody] * seats, terms.fog, terms.maps[0])
    named, fixture = list(dict.fromkeys(fixture.races)), evolve(fixture, players=(nobody, nobody))
    first = _survey(terms, fixture, named[0] if named else None)
    races = named or [race.id for race in first.rules.catalogue.races]
    surveys = [first, *(_survey(terms, fixture, race) for race in races if race != first.race)]
    for gap in dict.fromkeys(gap for survey in surveys for gap in survey.gaps()):
        log.warning("%s", gap)
    return surveys


def _survey(terms: Terms, fixture: Fixture, race: str | None) -> Survey:
    """The game is started, on its first map. One that cannot be is known by its catalogue alone."""
    try:
        with Match(evolve(fixture, races=(race, race) if race else (), mods=())) as match:
            catalogue, start = match.game.catalogue(), observe(match)
            race = race or match.game.factions()[0].race
    except HostError as error:
        log.warning("a faction's start and its income are guessed, for want of a game: %s", error)
        catalogue = terms.loaded.catalogue
        race = race or next((each.id for each in catalogue.races), None)
        start = Start.assumed(catalogue, race)
    # A race that `--races` could not name is left to the game.
    known = race in (*terms.loaded.engine.races, *(each.id for each in catalogue.races))
    return Survey(catalogue, start, host_capabilities(fixture.host) or (), race if known else None)
