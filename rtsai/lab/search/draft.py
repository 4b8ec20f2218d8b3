"""Drafting four difficulties for a game: `auto` at four skills, fitted by play.

The expert's first rivals are plain `auto` and the usual rushes. Each round adds the simple plan
that troubles it most, and then looks for a temper that does better against all of them. No rival
is ever dropped, so an answer to one cannot undo the answer to another.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from rtsai.core.errors import RtsaiError
from rtsai.lab.documents.yamltext import Remarked
from rtsai.lab.match.playing import Player
from rtsai.lab.search.contest import FINAL_SHARE, Contest, Entrant
from rtsai.lab.search.ploys import Arsenal
from rtsai.lab.search.probe import Ploys
from rtsai.lab.search.sheet import Sheet
from rtsai.lab.tournament.schedule import Played, tally_of
from rtsai.skirmish.host.rules import Rules

if TYPE_CHECKING:
    from optuna import Trial

HEADINGS = {
    "expert": "The strongest opponent. It works out what to make, and when to attack, as it plays.",
    "hard": "A pressing opponent, whose attention slips now and then.",
    "normal": "A fair opponent. It forgets its production for half the time, and misjudges.",
    "easy": "A gentle opponent: slow to build up, badly informed, and clumsy in a fight.",
}
IDS = tuple(reversed(HEADINGS))
MOST_ROUNDS = 3
FEWEST_GAMES_A_ROUND = 170
PROOF_SHARE, SPACING_SHARE = 0.075, 0.16
"""The most of a draft's games that go to these. The rounds have the rest."""
PROBING_SHARE = 0.27
"""How much of a round goes to finding a rival, before the expert is improved."""
PROOFS = 1 + len(IDS)
"""The expert's score takes twice the games that each step between two difficulties does."""
SPACING = 0.85
"""What each difficulty should score against the one below, in the games that space them."""
MOST_WEAKENINGS, WEAKER = 3, 0.85


@frozen
class Draft:
    caution: float = 1
    boldness: float = 1
    never: str | None = None
    skills: tuple[float, ...] = (0.75, 0.5, 0.25)
    """Of the difficulties below `expert`."""

    def sheets(self) -> list[Sheet]:
        """The strongest first."""
        fields = [self._fitted(), *({"skill": f"{skill:.0%}"} for skill in self.skills)]
        return [Sheet(*level, own) for level, own in zip(HEADINGS.items(), fields, strict=True)]

    def weakened(self, level: int) -> "Draft":
        """With less skill for one of the lower difficulties, and for those below it."""
        lower = (round(skill * WEAKER, 2) for skill in self.skills[level:])
        return evolve(self, skills=(*self.skills[:level], *lower))

    def _fitted(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"never": [self.never]} if self.never else {}
        temper = {"caution": self.caution, "boldness": self.boldness}
        if changed := {key: value for key, value in temper.items() if value != 1}:
            node = Remarked({"use": "LookAhead", "with": changed})
            node.remark = "This did best in play; the usual is 1."
            fields["trees"] = {"Temper": node}
        return fields


def improved(
    contest: Contest, given: Sequence[Player], games: int
) -> tuple[Draft, list[dict[str, Any]]]:
    """A better draft, and its scores on unseen games. `given` are rivals to begin with.

    It plays `games` at most. Of several races, the expert is fitted as the first against the last.
    """
    pairings, rules = contest.pairings, Rules(contest.referee.terms.loaded.catalogue)
    if (share := games // len(pairings)) < PROOFS:
        raise RtsaiError(f"--games must be at least {PROOFS * len(pairings)} for so many races")
    proof = min(2 * max(round(PROOF_SHARE * share / PROOFS / 2), 1), share // PROOFS)
    duels = len(Draft().skills) * MOST_WEAKENINGS
    spacing = int(SPACING_SHARE * share / duels)
    rounds = min(max(games // FEWEST_GAMES_A_ROUND, 1), MOST_ROUNDS)
    a_round = (games - len(pairings) * (PROOFS * proof + duels * spacing)) // rounds

    own, other = pairings[0]
    champion, ploys = _entrant(Draft()), Ploys(Arsenal.of(rules, other))
    rivals = [*given, *contest.referee.terms.loaded.players(["auto"]), *ploys.rushes()]
    for _ in range(rounds):
        contest.races, end = (other, own), contest.games + a_round
        tried = ploys.tried(contest, champion.player, round(PROBING_SHARE * a_round))
        rivals += [ploy.player for ploy in tried if ploy.player not in rivals][:1]
        contest.races = own, other
        bans = Arsenal.of(rules, own).soldiers
        champion = _better(champion, bans * (len(bans) > 1), contest, rivals, end - contest.games)
    against = contest.measured(champion, rivals, contest.fresh(2 * proof * len(pairings)))
    everyone = f"the {len(rivals)} rivals that it was improved against"
    scores = [_score("expert", own, everyone, against.played)]

    draft = _spaced(champion.design, contest, spacing)
    for upper, lower in pairwise(draft.sheets()):
        duel = _duel(upper, lower, contest, proof, to_the_end=True)
        scores.append(_score(upper.id, None, lower.id, duel.played))
    return draft, scores


def _score(player: str, race: str | None, opponent: str, played: list[Played]) -> dict[str, Any]:
    return {"player": player, "race": race, "opponent": opponent, **tally_of(played)}


def _entrant(draft: Draft) -> Entrant[Draft]:
    return Entrant(draft, draft.sheets()[0].plan)


def _better(
    champion: Entrant[Draft],
    bans: Sequence[str],
    contest: Contest,
    rivals: Sequence[Player],
    games: int,
) -> Entrant[Draft]:
    """The champion is in the final, so luck in the trials cannot replace it."""
    final = max(round(FINAL_SHARE * games), 2 * len(rivals))
    found = contest.search(partial(_draw, bans), _ideas(bans), rivals, max(games - final, 0))
    others = [entrant for entrant in found if entrant.plan != champion.plan]
    return contest.final([champion, *others[:3]], rivals, final)


def _draw(bans: Sequence[str], trial: "Trial") -> Entrant[Draft]:
    caution = trial.suggest_float("caution", 0.5, 2, log=True)
    boldness = trial.suggest_float("boldness", 0.6, 1.6, log=True)
    never = [None, *bans][trial.suggest_categorical("never", range(1 + len(bans)))]
    return _entrant(Draft(round(caution, 2), round(boldness, 2), never))


def _ideas(bans: Sequence[str]) -> Iterator[dict[str, Any]]:
    """The trials to begin with: one change each, that a designer would try."""
    same = {"caution": 1, "boldness": 1, "never": 0}
    yield from (same | {"caution": caution} for caution in (1.4, 0.7))
    yield from (same | {"boldness": boldness} for boldness in (0.8, 1.25))
    yield from (same | {"never": number} for number in range(1, 1 + len(bans)))


def _spaced(draft: Draft, contest: Contest, games: int) -> Draft:
    """Each level is weakened until the one above beats it clearly."""
    for level in range(len(draft.skills)):
        for _ in range(MOST_WEAKENINGS if games else 0):
            upper, lower = draft.sheets()[level : level + 2]
            if _duel(upper, lower, contest, games).score >= SPACING:
                break
            draft = draft.weakened(level)
    return draft


def _duel(
    player: Sheet, opponent: Sheet, contest: Contest, games: int, *, to_the_end: bool = False
) -> Entrant[None]:
    """The player, after so many games as each race."""
    entrant, rival = Entrant(None, player.plan), Entrant(None, opponent.plan).player
    for races in contest.pairings:
        contest.races = races
        contest.play([entrant], [rival], contest.fresh(games), to_the_end=to_the_end)
    return entrant
