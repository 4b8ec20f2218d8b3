"""Finding test files, and reading the tests in them."""

from pathlib import Path

from attrs import evolve

from rtsai.core.located import DocumentError, Located, Problem, SourceLocation, collecting
from rtsai.core.reader import load, read
from rtsai.core.yamlfiles import document_files
from rtsai.lab.plan_tests.fields import MOST_TESTS, PlanTest


def may_hold_tests(path: Path) -> bool:
    """Whether it has players and timed expectations where ours do, or is too damaged to tell."""
    try:
        root = load(Located, path)
    except DocumentError:
        return True
    tests = [root, *_items(root.at("tests"))]
    expected = [entry for test in tests for entry in _items(test.at("expect"))]
    timed = any(each.get(key) for each in expected for key in ("by", "at", "until", "notBefore"))
    return timed and any(test.get("players") for test in tests)


def _items(field: Located) -> list[Located]:
    return field.value if isinstance(field.value, list) else [field]


def files_of_tests(path: Path) -> list[Path]:
    """The file itself, or the test files in a folder and in all of its visible subfolders."""
    if (files := document_files(path)) == [path]:
        return files
    if not (files := _within(path)):
        raise DocumentError.at(SourceLocation(str(path)), "holds no file named NAME.test.yaml")
    return files


def _within(folder: Path) -> list[Path]:
    inner = (each for each in sorted(folder.glob("[!.]*/")) if not each.is_symlink())
    files = (file for file in document_files(folder) if file.stem.lower().endswith(".test"))
    return [*files, *(file for each in inner for file in _within(each))]


def load_tests(path: Path) -> list[PlanTest]:
    """A file's tests, or a `DocumentError` with all that is wrong in them."""
    root, problems = load(Located, path), list[Problem]()
    if root.get("tests") is None:
        return [read(PlanTest, root)]
    entries = read(tuple[Located, ...], root.at("tests"), path=("tests",))
    if not 0 < len(entries) <= MOST_TESTS:
        cause = f"past the limit of {MOST_TESTS} tests" if entries else "is empty"
        raise DocumentError([root.problem(("tests",), cause)])
    tests: dict[str, PlanTest] = {}
    for entry in entries:
        with collecting(problems):
            test = read(PlanTest, _with_shared(entry, root.without("tests", "name")))
            if tests.setdefault(test.title, test) is not test:
                problems.append(entry.problem(("name",), f"duplicate name {test.title!r}"))
    if problems:
        raise DocumentError(problems)
    shared, end = _items(root.at("happen")), max(test.deadline for test in tests.values())
    return [_within_its_time(test, shared, end) for test in tests.values()]


def _within_its_time(test: PlanTest, shared: list[Located], end: float) -> PlanTest:
    """A test may end before a shared happening, provided that another test of the file does not."""
    kept = (h for h in test.happen if not (h.origin in shared and test.deadline < h.at <= end))
    return evolve(test, happen=tuple(kept))


def _with_shared(test: Located, shared: Located) -> Located:
    """A test's own fields replace those at the top of its file, but these two lists are joined."""
    if not isinstance(test.value, dict):
        return test
    whole = shared.overlaid(test)
    for key in ("happen", "expect"):
        if not shared.get(key) or not test.get(key):
            continue
        parts = (part.at(key) for part in (shared, test) if part.at(key).value is not None)
        entries = [e for part in parts for e in read(tuple[Located, ...], part, path=(key,))]
        whole = whole.with_key(key, evolve(test.at(key), value=entries))
    return whole
