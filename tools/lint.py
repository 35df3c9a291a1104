"""Runs the formatters, linters and type checker over the whole tree, or with --format applies the formatters."""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = Path(sys.executable).parent
CONSOLE = ROOT / "src/server/console"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "frazil-lint"

# Each layer may include only itself and those before it.
LAYERS = ["base", "iceberg", "storage", "catalog", "table", "stream", "engine", "maintenance", "sql", "server", "cli"]


def cpp_files() -> list[Path]:
    folders = [ROOT / top for top in ("src", "tests", "bench")]
    return sorted(path for folder in folders for path in folder.rglob("*") if path.suffix in (".h", ".cpp"))


def run(tool: str, *arguments: str | Path, cwd: Path = ROOT) -> bool:
    # tsc finds itself and node only as in an activated environment.
    activated = {"CONDA_PREFIX": str(TOOLS.parent), "PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run([TOOLS / tool, *arguments], cwd=cwd, env=os.environ | activated).returncode == 0


def output_of(*command: str, cwd: Path = ROOT) -> str:
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout.strip()


def layers_depend_one_way() -> bool:
    faults = []
    for index, layer in enumerate(LAYERS):
        forbidden = [f'#include "{later}/' for later in LAYERS[index + 1 :]]
        if layer != "engine":
            forbidden += ["#include <duckdb", '#include "engine/duck']
        for path in (ROOT / "src" / layer).rglob("*.*"):
            lines = path.read_text().splitlines()
            faults += [f"{path.relative_to(ROOT)}: {line}" for line in lines if line.startswith(tuple(forbidden))]
    for fault in faults:
        print(f"{fault} breaks the order of the layers")
    return not faults


def clang_flags(command: list[str]) -> list[str]:
    """What clang needs to parse a unit as GCC did. It cannot read GCC's precompiled headers."""
    compiler, flags = command[0], []
    words = iter(command[1:])
    for word in words:
        if word == "-isystem":
            flags += [word, next(words)]
        elif word.startswith(("-I", "-isystem", "-D", "-std=")):
            flags.append(word)
    sysroot, target = output_of(compiler, "-print-sysroot"), output_of(compiler, "-dumpmachine")
    prefix = Path(compiler).parent.parent
    # Where unique_ptr's deleter is constexpr, clang instantiates it before one of DuckDB's types is complete.
    flags += ["-D_GLIBCXX23_CONSTEXPR=", f"-isystem{prefix}/include"]
    return [*flags, f"--target={target}", f"--sysroot={sysroot}", f"--gcc-toolchain={prefix}"]


def fingerprint(compiler: str, unit: str, flags: list[str]) -> str:
    """Changes whenever the linter, its settings, the libraries or any file of ours that the unit reads does."""
    gcc_flags = [flag for flag in flags if not flag.startswith(("--target", "--gcc-toolchain"))]
    included = output_of(compiler, "-MM", *gcc_flags, unit).replace("\\\n", " ").split()[1:]
    digest = hashlib.sha256()
    for path in [".clang-tidy", "environment.yml", "tools/environment.yml", *included]:
        digest.update((ROOT / path).read_bytes().replace(bytes(ROOT), b""))
    return digest.hexdigest()


def tidy(entry: dict[str, str]) -> bool:
    command = shlex.split(entry["command"])
    flags = clang_flags(command)
    passed_before = CACHE / fingerprint(command[0], entry["file"], flags)
    if passed_before.exists():
        return True
    if not run("clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", entry["file"], "--", *flags):
        return False
    passed_before.touch()
    return True


def tidy_all(build: Path) -> bool:
    entries = json.loads((build / "compile_commands.json").read_text())
    units = [entry for entry in entries if "cmake_pch" not in entry["file"]]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(tidy, units)))


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--build", type=Path, help="check, with this folder's compile_commands.json")
    mode.add_argument("--format", action="store_true", help="rewrite the files in the project's format")
    arguments = parser.parse_args()
    if arguments.format:
        return all(
            [
                run("clang-format", "-i", *cpp_files()),
                run("ruff", "format", "--no-cache"),
                run("biome", "check", "--write", cwd=CONSOLE),
            ]
        )
    return all(
        [
            run("clang-format", "--dry-run", "--Werror", *cpp_files()),
            run("ruff", "format", "--no-cache", "--check"),
            run("ruff", "check", "--no-cache"),
            run("mypy", "--cache-dir", CACHE / "mypy", "tools", "bench"),
            run("biome", "check", "--error-on-warnings", cwd=CONSOLE),
            run("tsc", cwd=CONSOLE),
            layers_depend_one_way(),
            tidy_all(arguments.build),
        ]
    )


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
