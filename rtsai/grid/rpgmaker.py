"""RPG Maker MV and MZ: `data/Enemies.json`, and the `Skills.json` beside it, as a bestiary."""

from pathlib import Path
from typing import TypeVar

from attrs import frozen

from rtsai.core.conditions import Condition
from rtsai.core.located import DocumentError, Faults, Located
from rtsai.core.reader import read
from rtsai.core.settings import origin, setting
from rtsai.grid.bestiary import ANYWHERE, MAX_ACTIONS, Action, Bestiary, Enemy, Skill, Turns
from rtsai.grid.bigjson import Wanted, opens_an_array, read_json

T = TypeVar("T")

ALWAYS, TURN, HP, MP, STATE, PARTY_LEVEL, SWITCH = range(7)
_SCOPES_OF_OPPONENTS, _SCOPES_OF_THE_USER, _HP_RECOVERY = range(1, 7), (0, 11), 3
_OCCASIONS_OUTSIDE_BATTLE = {2: 'its occasion is "Menu Screen"', 3: 'its occasion is "Never"'}


@frozen
class _Action:
    skill_id: int = setting("The skill's number.", minimum=0)
    rating: int = setting("How much the enemy favours it.", minimum=1, maximum=9)
    condition_type: int = setting("The kind of condition.", default=ALWAYS, minimum=0, maximum=6)
    condition_param1: float = setting("The condition's first number.", default=0, minimum=0)
    condition_param2: float = setting("The condition's second number.", default=0, minimum=0)
    origin: Located = origin()


@frozen
class _Enemy:
    id: int = setting("The enemy's number.")
    name: str = setting("Its name.", default="")
    params: tuple[float, ...] = setting("Its full HP, its full MP and so on.", default=())
    actions: tuple[_Action, ...] = setting("What it can do.", default=(), most=MAX_ACTIONS)
    origin: Located = origin()

    @property
    def blank(self) -> bool:
        """The editor fills an unused slot with no name and a plain attack."""
        plain = all((a.skill_id, a.condition_type) == (1, ALWAYS) for a in self.actions)
        return not self.name and plain


@frozen
class _Damage:
    type: int = setting("What the skill does to its target.", default=0)


@frozen
class _Skill:
    id: int = setting("The skill's number.")
    name: str = setting("Its name.", default="")
    mp_cost: float = setting("Its cost in MP.", default=0, minimum=0)
    tp_cost: float = setting("Its cost in TP.", default=0, minimum=0)
    scope: int = setting("Whom it is for.", default=1)
    occasion: int = setting("Where it can be used.", default=0)
    damage: _Damage = setting("Its effect.", default=_Damage())


_ACTION_KEYS = ("skillId", "rating", "conditionType", "conditionParam1", "conditionParam2")
_ENEMY_KEYS: Wanted = {"id": {}, "name": {}, "params": {}, "actions": {k: {} for k in _ACTION_KEYS}}
_SKILL_KEYS: Wanted = {key: {} for key in ("id", "name", "mpCost", "tpCost", "scope", "occasion")}
_SKILL_KEYS["damage"] = {"type": {}}


def is_database(path: Path) -> bool:
    """Whether this is one of the editor's tables. No document of ours for a grid is an array."""
    return path.suffix.lower() == ".json" and opens_an_array(path, of="null")


def skills_beside(enemies: Path) -> Path:
    return enemies.with_name("Skills.json")


def load_enemies(path: Path) -> Bestiary:
    """Enemies and skills go by their numbers, and the weighting is the engine's own."""
    table = read_json(path, _ENEMY_KEYS)
    enemies = [enemy for enemy in _rows(table, _Enemy, "Enemies", "actions") if not enemy.blank]
    if not enemies:
        raise DocumentError.at(table.place, "must hold an enemy, and each of these is blank")
    used = sorted({action.skill_id for enemy in enemies for action in enemy.actions})
    skills = {number: _Skill(id=number) for number in used}
    if (beside := skills_beside(path)).exists():
        rows = _rows(read_json(beside, _SKILL_KEYS), _Skill, "Skills", "mpCost")
        skills = {skill.id: skill for skill in rows}
    problems = [table.problem(*fault) for fault in _faults(table, enemies)]
    if problems:
        raise DocumentError(problems)
    return Bestiary(
        weights="rpgmaker",
        first_turn=0,  # MV picks the first round's actions at turn 0, and MZ at turn 1.
        skills={str(number): _skill(number, skills.get(number)) for number in used},
        enemies=tuple(map(_enemy, enemies)),
        origin=table,
    )


def _rows(table: Located, cls: type[T], kind: str, telltale: str) -> list[T]:
    """A table's entries. Every table is an array of ids and names, so one key tells them apart."""
    rows = table.value if isinstance(table.value, list) else []
    if not any(row.get(telltale) for row in rows):
        cause = f"is not RPG Maker's {kind}.json: it has no entry with {telltale!r}"
        raise DocumentError.at(table.place, cause)
    return [row for row in read(list[cls | None], table) if row]  # type: ignore[valid-type]


def _faults(table: Located, enemies: list[_Enemy]) -> Faults:
    slots = {row.place: slot for slot, row in enumerate(table.value)}
    ids: set[int] = set()
    for enemy in enemies:
        slot = slots[enemy.origin.place]
        if enemy.id in ids:
            yield (slot, "id"), f"duplicate id {enemy.id}"
        ids.add(enemy.id)


def _skill(number: int, row: _Skill | None) -> Skill:
    if row is None:
        return Skill(name=f"skill {number}", unusable="unknown skill; it is not in Skills.json")
    friendly = "heal" if row.damage.type == _HP_RECOVERY else "support"
    return Skill(
        name=row.name or f"skill {row.id}",
        effect="attack" if row.scope in _SCOPES_OF_OPPONENTS else friendly,  # type: ignore[arg-type]
        mp=row.mp_cost,
        tp=row.tp_cost,
        range=0 if row.scope in _SCOPES_OF_THE_USER else ANYWHERE,
        unusable=_OCCASIONS_OUTSIDE_BATTLE.get(row.occasion, ""),
    )


def _enemy(row: _Enemy) -> Enemy:
    pools = {"hp": max(1, row.params[0]), "mp": max(0, row.params[1])} if row.params[1:] else {}
    actions = tuple(map(_action, row.actions))
    return Enemy(id=str(row.id), name=row.name, actions=actions, origin=row.origin, **pools)  # type: ignore[arg-type]


def _action(row: _Action) -> Action:
    kind, a, b = row.condition_type, float(row.condition_param1), float(row.condition_param2)
    turns = Turns(first=int(a), every=int(b)) if kind == TURN and b >= 1 else None
    when: list[Condition] = []
    if kind == TURN and not turns:
        when = [Condition(var="turn", value=a)]
    elif kind in (HP, MP):
        var = "hp" if kind == HP else "mp"
        when = [Condition(var=var, op=">=", value=a), Condition(var=var, op="<=", value=b)]
    elif kind in (STATE, SWITCH):
        when = [Condition(var=f"{'state' if kind == STATE else 'switch'}.{int(a)}", value=True)]
    elif kind == PARTY_LEVEL:
        when = [Condition(var="partyLevel", op=">=", value=a)]
    skill = str(row.skill_id)
    return Action(skill=skill, rating=row.rating, when=tuple(when), turns=turns, origin=row.origin)
