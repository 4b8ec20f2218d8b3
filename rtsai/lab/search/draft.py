"""Drafting four difficulties for a game, and improving them by play.

The expert's first rivals are its quick draft and the usual rushes. Each round adds the simple plan
that troubles it most, and then looks for an expert that does better against all of them. No rival
is ever dropped, so an answer to one cannot undo the answer to another.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

from attrs import evolve, frozen

from rtsai.core.errors import RtsaiError
from rtsai.lab.match.playing import Player
from rtsai.lab.search.contest import FINAL_SHARE, Contest, Entrant
from rtsai.lab.search.probe import Ploys
from rtsai.lab.search.survey.survey import Survey
from rtsai.lab.search.writing.expert import Expert
from rtsai.lab.search.writing.levels import LEVELS, Level
from rtsai.lab.search.writing.sheet import Sheet, rounded, when
from rtsai.lab.tournament.schedule import Played, tally_of

if TYPE_CHECKING:
    from optuna import Trial

IDS = ("easy", "normal", "hard", "expert")
MOST_ROUNDS = 3
FEWEST_GAMES_A_ROUND = 170
PROOF_SHARE, SPACING_SHARE = 0.075, 0.16
"""The most of a draft's games that go to these. The rounds have the rest."""
PROBING_SHARE = 0.27
"""How much of a round goes to finding a rival, before the expert is improved."""
PROOFS = 2 + len(LEVELS)
"""The expert's score takes twice the games that each step between two difficulties does."""
SEARCH_THINK_SECONDS = 1
"""While it is improved, an expert thinks less often, which makes its games cheaper."""
MOST_TYPES = 5
REACH = 1.6
"""In one round, a number may be multiplied or divided by this."""
SPACING = 0.85
"""What each difficulty should score against the one below, in the games that space them."""
MOST_WEAKENINGS = 3


@frozen
class Draft:
    expert: Expert
    levels: Sequence[Level] = LEVELS

    @classmethod
    def quick(cls, survey: Survey) -> Self:
        return cls(Expert.of(survey))

    @property
    def survey(self) -> Survey:
        return self.expert.outfit.survey

    def sheets(self) -> list[Sheet]:
        """The strongest first."""
        return [self.expert.sheet(), *(level.sheet(self.expert) for level in self.levels)]


def playable_together(drafts: Sequence[Draft]) -> list[Draft]:
    """Those that one plan can hold: it takes a catalogue that has the types of all their races."""
    races = {race.id for race in drafts[0].survey.rules.catalogue.races}
    return [drafts[0], *(draft for draft in drafts[1:] if draft.survey.race in races)]


def sheets_for(drafts: Sequence[Draft]) -> list[Sheet]:
    """The four plans. They play the first draft's race, with an opening for each other race."""
    sheets = drafts[0].sheets()
    for draft in drafts[1:]:
        others = [other.survey.start.owned for other in drafts if other is not draft]
        mark = min(draft.survey.start.owned, key=lambda id: sum(id in each for each in others))
        for sheet, other in zip(sheets, draft.sheets(), strict=True):
            sheet.add_opening(str(draft.survey.race), when(f"own.{mark}", ">=", 1), other)
    return sheets


def improved(
    quick: Sequence[Draft], contest: Contest, given: Sequence[Player], games: int
) -> tuple[list[Draft], list[dict[str, Any]]]:
    """Better drafts, and their scores on unseen games. `given` are rivals to begin with.

    Of several races, each is improved against the next, and they share the `games`, which is the
    most that are played.
    """
    experts, scores = [], []
    playable = playable_together(quick)
    if (share := games // len(playable)) < PROOFS:
        raise RtsaiError(f"--games must be at least {PROOFS * len(playable)} for so many races")
    rounds = min(max(share // FEWEST_GAMES_A_ROUND, 1), MOST_ROUNDS)
    proof = min(2 * max(round(PROOF_SHARE * share / PROOFS / 2), 1), share // PROOFS)
    duels = len(LEVELS) * MOST_WEAKENINGS
    spacing = int(SPACING_SHARE * share / duels)
    a_round = (share - PROOFS * proof - duels * spacing) // rounds
    for draft, enemy in zip(playable, [*quick[1:], quick[0]], strict=False):
        own, other = draft.survey.race, enemy.survey.race
        champion, mirror = (
            _entrant(evolve(each.expert, think=SEARCH_THINK_SECONDS)) for each in (draft, enemy)
        )
        ploys = Ploys(enemy.survey)
        rivals = [*given, Player("quick", "QUICK", mirror.plan), *ploys.rushes()]
        for _ in range(rounds):
            contest.races, end = (other, own), contest.games + a_round
            tried = ploys.tried(contest, champion.player, round(PROBING_SHARE * a_round))
            rivals += [ploy.player for ploy in tried if ploy.player not in rivals][:1]
            contest.races = own, other
            champion = _better(champion, contest, rivals, end - contest.games)
        champion = _entrant(evolve(champion.design, think=draft.expert.think))
        against = contest.measured(champion, rivals, contest.fresh(2 * proof))
        everyone = f"the {len(rivals)} rivals that it was improved against"
        experts.append(champion.design)
        scores.append(_score("expert", own, everyone, against.played))
    drafts = _spaced(experts, contest, spacing)
    for upper, lower in pairwise(sheets_for(drafts)):
        duel = _duel(upper, lower, drafts, contest, proof, to_the_end=True)
        scores.append(_score(upper.id, None, lower.id, duel.played))
    return drafts, scores


def _score(player: str, race: str | None, opponent: str, played: list[Played]) -> dict[str, Any]:
    return {"player": player, "race": race, "opponent": opponent, **tally_of(played)}


def _entrant(expert: Expert) -> Entrant[Expert]:
    return Entrant(expert, expert.sheet().plan)


def _better(
    champion: Entrant[Expert], contest: Contest, rivals: Sequence[Player], games: int
) -> Entrant[Expert]:
    """The champion is in the final, so luck in the trials cannot replace it."""
    expert, final = champion.design, max(round(FINAL_SHARE * games), 2 * len(rivals))
    found = contest.search(partial(_draw, expert), _ideas(expert), rivals, max(games - final, 0))
    others = [entrant for entrant in found if entrant.plan != champion.plan]
    return contest.final([champion, *others[:3]], rivals, final)


def _types(survey: Survey) -> list[str]:
    return list(dict.fromkeys([*survey.army, *survey.ranked]))[: max(MOST_TYPES, len(survey.army))]


def _draw(expert: Expert, trial: "Trial") -> Entrant[Expert]:
    """An expert near this one."""
    outfit, survey = expert.outfit, expert.outfit.survey

    def near(name: str, value: float) -> float:
        return value * trial.suggest_float(name, 1 / REACH, REACH, log=True)

    types = _types(survey)
    # Until its opener can be had, it has nothing to meet a rush with.
    opener = survey.early[trial.suggest_categorical("opener", range(len(survey.early)))]
    weights = {id: trial.suggest_int(f"weight {id}", 0, 4) for id in types}
    chosen = survey.completed([opener, *(id for id in types if weights[id])])
    army = {id: weights.get(id) or 1 for id in chosen}
    towers = [survey.tower] * trial.suggest_int("towers", 0, 2) if survey.tower else []
    workers = max(round(near("workers", outfit.workers)), len(outfit.crew), 1)
    production = near("production", outfit.production)
    outfit = evolve(outfit, workers=workers, army=army, production=production, extras=towers)
    if outfit.studies and trial.suggest_int("research", 0, 1):
        outfit = evolve(outfit, extras=[*towers, *outfit.studies])
    size = min(round(near("size", expert.size)), survey.most_soldiers(army))
    return _entrant(
        Expert(
            outfit=outfit,
            size=max(size, survey.siege(army)),
            odds=rounded(trial.suggest_float("odds", 1, 2)),
            caution=rounded(trial.suggest_float("caution", 0.5, 2)),
            think=expert.think,
        )
    )


def _ideas(expert: Expert) -> Iterator[Mapping[str, Any]]:
    """The trials to begin with: the expert with one change that a designer would try."""
    outfit, types = expert.outfit, _types(expert.outfit.survey)
    early = outfit.survey.early
    same = {
        "opener": early.index(next(iter(outfit.army))),
        **{f"weight {id}": outfit.army.get(id, 0) for id in types},
        "towers": outfit.extras.count(outfit.survey.tower),
        "research": int(any(id in outfit.extras for id in outfit.studies)),
        **dict.fromkeys(["workers", "production", "size"], 1),
        "odds": expert.odds,
        "caution": expert.caution,
    }
    for id in types[:3]:  # The army matters most, and a small budget tries only the first few.
        mostly = {f"weight {each}": min(outfit.army.get(each, 0), 1) for each in types}
        opener = early.index(id) if id in early else 0
        yield same | mostly | {"opener": opener, f"weight {id}": 4}
    yield same | {"workers": 0.7, "size": 0.7}
    yield same | {"caution": 1.6, "production": 1.3}
    yield same | {"size": 0.65, "odds": 1.15}
    yield same | {"workers": 1.3, "production": 1.2}
    yield same | {"research": 1 - same["research"], "production": 1.3}


def _spaced(experts: Sequence[Expert], contest: Contest, games: int) -> list[Draft]:
    """Each level is weakened until the one above beats it clearly.

    All races are weakened alike, or one's `hard` could end up below another's `normal`.
    """
    drafts, weakenings = [Draft(expert, []) for expert in experts], 0

    def extended(usual: Level) -> list[Draft]:
        level = usual.weakened(weakenings)
        return [evolve(draft, levels=[*draft.levels, level]) for draft in drafts]

    for usual in LEVELS:
        for _ in range(MOST_WEAKENINGS if games else 0):
            *_, upper, lower = sheets_for(extended(usual))
            if 1 - _duel(lower, upper, drafts, contest, games).score >= SPACING:
                break
            weakenings += 1
        drafts = extended(usual)
    return drafts


def _duel(
    player: Sheet,
    opponent: Sheet,
    drafts: Sequence[Draft],
    contest: Contest,
    games: int,
    *,
    to_the_end: bool = False,
) -> Entrant[None]:
    """The player, after so many games as each race, against the next race."""
    entrant, rival = Entrant(None, player.plan), Entrant(None, opponent.plan).player
    for own, other in pairwise([*drafts, drafts[0]]):
        contest.races = own.survey.race, other.survey.race
        contest.play([entrant], [rival], contest.fresh(games), to_the_end=to_the_end)
    return entrant
