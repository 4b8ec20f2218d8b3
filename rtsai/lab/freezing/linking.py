"""From the component that componentize-py builds to one core module, which any runtime can load.

The component has some forty core modules: Python, the C library, their memory, and stubs for WASI.
Its other sections say which export each of their imports stands for.
"""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from rtsai.lab.freezing import binary
from rtsai.lab.freezing.binary import Reader, sized
from rtsai.lab.freezing.tools import run

Source = tuple[str, str]
"""A module's name, and that of one of its exports."""

MEMORY_BYTES = 128 * 1024 * 1024
"""It is the same in every runtime, so that peers run out of memory alike."""
ASK: Source = ("host", "ask")
EXPORTED = {
    "memory": "memory",
    "cabi_realloc": "realloc",
    "tell": "tell",
    "cabi_post_tell": "release",
}
SYSTEM = Path(__file__).with_name("system.wat")
FEATURES = [
    f"--enable-{feature}"
    for feature in (
        *("bulk-memory", "sign-ext", "nontrapping-float-to-int", "mutable-globals"),
        *("reference-types", "multivalue"),
    )
]
_TRAP = b"\0\0\x0b"
"""The body of a function that has no locals and is `unreachable`."""
_CORE_MODULE, _CORE_INSTANCES, _ALIASES, _CANONICALS = 1, 2, 6, 8


def link(component: bytes, scratch: Path) -> bytes:
    """A module whose one import is `ASK`, and whose exports are those of `EXPORTED`."""
    run("wasm-as", SYSTEM, "-o", scratch / "system.wasm")
    system = (scratch / "system.wasm").read_bytes()
    parts = _Component(component, set(_exports_of(system)))
    modules = {"system": _renamed(system, "system", {"env": parts.exports})} | parts.modules
    modules["stubs"] = _stubs(parts.stubs)
    for name, module in modules.items():
        (scratch / f"{name}.wasm").write_bytes(module)
    file = scratch / "linked.wasm"
    named = (word for name in modules for word in (scratch / f"{name}.wasm", name))
    run("wasm-merge", *named, "--all-features", "-o", file)
    public = {_unique(*parts.exports[old]): new for old, new in EXPORTED.items()}
    file.write_bytes(_with_limits(file.read_bytes(), public))
    run("wasm-opt", file, "--all-features", "--simplify-globals", "-o", file)
    file.write_bytes(binary.edited(file.read_bytes(), binary.GLOBALS, _added_up))
    run("wasm-opt", file, "--mvp-features", *FEATURES, "-O1", "-o", file)
    return file.read_bytes()


class _Component:
    """Follows a component's sections, and names each import after the module that really has it."""

    def __init__(self, component: bytes, replaced: set[str]) -> None:
        self.modules: dict[str, bytes] = {}
        self.exports: dict[str, Source] = {}
        """For each name, the last of the modules that has it."""
        self.stubs: set[str] = set()
        """The types of the functions that only trap."""
        self._replaced = replaced
        self._defined: list[bytes] = []
        self._instances: list[dict[str, Source]] = []
        self._items: dict[int, list[Source]] = defaultdict(list)
        """The functions, tables, memories and globals so far, which are known by their numbers."""
        readers = {
            _CORE_INSTANCES: self._instance,
            _ALIASES: self._alias,
            _CANONICALS: self._canonical,
        }
        for kind, body in binary.sections_of(component):
            if kind == _CORE_MODULE:
                self._defined.append(body)
            elif kind in readers:
                Reader(body).each(readers[kind])

    def _instance(self, reader: Reader) -> None:
        if reader.byte():  # It only gathers what other instances have.
            self._instances.append(dict(reader.each(self._gathered)))
            return
        module, name = self._defined[reader.number()], f"part{len(self._instances)}"
        given = dict(reader.each(self._argument))
        if types := _types_of_stubs(module):
            self.stubs.update(types.values())
            self._instances.append({export: ("stubs", kind) for export, kind in types.items()})
            return
        self.modules[name] = _renamed(module, name, given)
        self._instances.append({export: (name, export) for export in _exports_of(module)})
        self.exports |= self._instances[-1]

    def _gathered(self, reader: Reader) -> tuple[str, Source]:
        return reader.name(), self._items[reader.byte()][reader.number()]

    def _argument(self, reader: Reader) -> tuple[str, dict[str, Source]]:
        interface, _, instance = reader.name(), reader.byte(), self._instances[reader.number()]
        ours = {name: f"{interface}#{name}" for name in instance}
        return interface, instance | {
            name: ("system", key) for name, key in ours.items() if key in self._replaced
        }

    def _alias(self, reader: Reader) -> None:
        is_core, kind, _ = reader.byte() == 0, reader.byte(), reader.byte()
        assert is_core, "only the exports of core instances are expected to have aliases"
        self._items[kind].append(self._instances[reader.number()][reader.name()])

    def _canonical(self, reader: Reader) -> None:
        is_import = reader.take(2) == b"\1\0"
        reader.number()
        reader.each(lambda option: option.byte() > 2 and option.number())
        if is_import:
            self._items[binary.FUNCTION].append(ASK)
        else:
            reader.number()


def _exports_of(module: bytes) -> list[str]:
    return [name for name, _ in binary.entries(module, binary.EXPORTS, binary.export_entry)]


def _types_of_stubs(module: bytes) -> dict[str, str]:
    """For a module whose functions all trap, the type of each export in hexadecimal."""
    if set(binary.entries(module, binary.CODE, Reader.sized)) != {_TRAP}:
        return {}
    types = binary.entries(
        module, binary.TYPES, lambda r: r.take(1) + sized(r.sized()) + sized(r.sized())
    )
    functions = binary.entries(module, binary.FUNCTIONS, Reader.number)
    exports = binary.entries(module, binary.EXPORTS, binary.export_entry)
    return {name: types[functions[Reader(item[1:]).number()]].hex() for name, item in exports}


def _stubs(types: set[str]) -> bytes:
    """One for each type. Theirs come in any order, and ours make each build's code the same."""
    numbers = {kind: binary.number(place) for place, kind in enumerate(sorted(types))}
    sections = {
        binary.TYPES: list(map(bytes.fromhex, numbers)),
        binary.FUNCTIONS: list(numbers.values()),
        binary.EXPORTS: [sized(_unique("stubs", t)) + b"\0" + n for t, n in numbers.items()],
        binary.CODE: [sized(_TRAP)] * len(types),
    }
    return binary.module_of((kind, binary.vector(items)) for kind, items in sections.items())


def _unique(module: str, export: str) -> str:
    """wasm-merge cannot keep two exports of one name apart."""
    return export if (module, export) == ASK else f"{module}/{export}"


def _renamed(module: bytes, name: str, given: Mapping[str, Mapping[str, Source]]) -> bytes:
    def imported(reader: Reader) -> bytes:
        interface, item, kind = binary.import_entry(reader)
        source = given[interface][item]
        return sized(source[0]) + sized(_unique(*source)) + kind

    def exported(reader: Reader) -> bytes:
        export, item = binary.export_entry(reader)
        return sized(_unique(name, export)) + item

    return binary.edited(binary.edited(module, binary.IMPORTS, imported), binary.EXPORTS, exported)


def _added_up(reader: Reader) -> bytes:
    """A global's address as one number. It comes as a sum, which Node 20 refuses."""
    kind, total = reader.take(2), 0
    while (operation := reader.byte()) != binary.END:
        assert operation in (binary.CONSTANT, binary.ADD), "a global is no sum of constants"
        total += reader.number() if operation == binary.CONSTANT else 0
    return kind + bytes([binary.CONSTANT, *binary.number(total, signed=True), binary.END])


def _with_limits(module: bytes, public: Mapping[str, str]) -> bytes:
    """The module with only these exports, under their new names, and with a limit on its memory."""
    sections = dict(binary.sections_of(module))
    exports = dict(Reader(sections[binary.EXPORTS]).each(binary.export_entry))
    sections[binary.EXPORTS] = binary.vector(
        [sized(new) + exports[old] for old, new in public.items()]
    )
    [(_, pages)] = Reader(sections[binary.MEMORIES]).each(lambda r: (r.byte(), r.number()))
    limits = binary.number(pages) + binary.number(MEMORY_BYTES // binary.PAGE_BYTES)
    sections[binary.MEMORIES] = binary.vector([b"\1" + limits])
    return binary.module_of(sections.items())
