"""Building C# for netstandard 2.0 with the .NET SDK alone, so that it runs on Mono and on .NET.

It reaches no NuGet feed. Newtonsoft.Json is the SDK's own copy, which is of the version that the
package asks for.
"""

import json
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "tools" / "csharp"
EXAMPLE = ROOT / "docs" / "examples" / "csharp_game"
RUNTIMES = ("mono", "dotnet")
MONO_LIBRARIES = Path("/usr/lib/mono/4.5")
NEEDED_AHEAD_OF_TIME = (
    *("mscorlib", "System", "System.Core", "System.Xml", "System.Xml.Linq", "System.Numerics"),
    *("System.Data", "System.Runtime.Serialization", "System.Configuration", "System.Security"),
    *("System.Transactions", "System.ServiceModel.Internals", "Mono.Security"),
    "Facades/netstandard",
)


class Builder:
    """Builds the package in a folder, with a subfolder for each runtime, and programs beside it."""

    def __init__(self, folder: Path, *symbols: str) -> None:
        self._folder, self._symbols = folder, symbols
        self._dotnet = Path(shutil.which("dotnet") or "dotnet").resolve()
        listed = subprocess.check_output([self._dotnet, "--list-sdks"], text=True).splitlines()
        version, _, place = listed[-1].partition(" ")
        self._sdk, self._major = Path(place.strip("[]"), version), version.partition(".")[0]
        # That for Mono is the one to compile against, since the other needs more than netstandard.
        self._json = self._sdk / "TestHostNetFramework" / "Newtonsoft.Json.dll"
        for runtime, library in zip(
            RUNTIMES, [self._json, self._sdk / self._json.name], strict=True
        ):
            (folder / runtime).mkdir(parents=True, exist_ok=True)
            shutil.copy(library, folder / runtime)
        self._compile("Rtsai.dll", "library", PACKAGE.glob("Runtime/**/*.cs"), self._json)

    def program(self, name: str, sources: Iterable[Path]) -> dict[str, list[str]]:
        """Build a program that uses the package. Returns its command on each runtime."""
        self._compile(f"{name}.exe", "exe", sources, self._json, self._folder / "Rtsai.dll")
        framework = {"name": "Microsoft.NETCore.App", "version": f"{self._major}.0.0"}
        config = json.dumps({"runtimeOptions": {"framework": framework}})
        (self._folder / "dotnet" / f"{name}.runtimeconfig.json").write_text(config, "utf-8")
        programs = {"mono": shutil.which("mono") or "mono", "dotnet": self._dotnet}
        return {r: [str(programs[r]), str(self._folder / r / f"{name}.exe")] for r in RUNTIMES}

    def ahead_of_time(self, name: str) -> list[str]:
        """The command of a program for Mono with its JIT turned off, as under IL2CPP."""
        (folder := self._folder / "ahead-of-time").mkdir(exist_ok=True)
        ours = [
            self._folder / "mono" / file for file in (self._json.name, "Rtsai.dll", f"{name}.exe")
        ]
        files = [*(MONO_LIBRARIES / f"{library}.dll" for library in NEEDED_AHEAD_OF_TIME), *ours]
        mono = ["env", f"MONO_PATH={folder}", "mono"]
        for copy in [shutil.copy(f, folder) for f in files if not (folder / f.name).exists()]:
            subprocess.run([*mono, "--aot=full", copy], check=True, capture_output=True)
        return [*mono, "--full-aot", str(folder / f"{name}.exe")]

    def _compile(self, name: str, target: str, sources: Iterable[Path], *libraries: Path) -> None:
        references = [
            self._sdk / "ref" / "netstandard.dll",
            self._sdk / "ref" / "mscorlib.dll",
            *libraries,
        ]
        run = subprocess.run(
            [
                *(self._dotnet, self._sdk / "Roslyn" / "bincore" / "csc.dll", "-nologo"),
                *("-nostdlib", "-noconfig", "-langversion:9", "-warnaserror", "-optimize"),
                *(f"-target:{target}", f"-out:{self._folder / name}"),
                *(f"-define:{symbol}" for symbol in self._symbols),
                *(f"-reference:{reference}" for reference in references),
                *sorted(sources),
            ],
            capture_output=True,
            text=True,
        )
        if run.returncode:
            raise SystemExit(run.stdout + run.stderr)
        for runtime in RUNTIMES:
            shutil.copy(self._folder / name, self._folder / runtime)
