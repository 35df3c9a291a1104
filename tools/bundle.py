"""The last step of an install: cuts the copied libraries' ties to the build environment, and gathers their licences."""

import argparse
import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

type Package = dict[str, Any]  # conda's record of one
type Texts = dict[Path, Path]  # from a licence's name in the install to the file that holds it

# Their code is in the program itself, so no copied file leads to them.
HEADER_ONLY = {"asio", "cli11", "cpp-httplib", "nlohmann_json", "tomlplusplus"}

# Where a package installs its licences, the notices that they require, and those of the code that it embeds.
LICENCE_FILE = re.compile(r"share/licenses/.+|share/doc/[^/]+/(LICEN[CS]E|NOTICE|COPYING)[^/]*")

INDEX_HEADING = """\
Frazil carries these packages from conda-forge, which publishes the recipe of each with the address of its source.
A package's licence texts are in the folder of its name. SQLite is in the public domain, and has none.

"""


def forget_environment(path: Path, environment: Path) -> None:
    """conda writes its folder into a file wherever that would name /etc or /usr. On another machine the folder may be
    anyone's, and its openssl.cnf could load code. As many slashes keep every offset, and make <folder>/etc into /etc."""
    content = original = path.read_bytes()
    for spelling in {bytes(environment), bytes(environment.resolve())}:
        content = content.replace(spelling, b"/" * len(spelling))
    if content != original:
        path.write_bytes(content)


def is_carried(package: Package, copied: set[str]) -> bool:
    return package["name"] in HEADER_ONLY or not copied.isdisjoint(package["files"])


def files_under(folder: Path, pattern: str) -> Texts:
    return {path.relative_to(folder): path for path in folder.rglob(pattern) if path.is_file()}


def cached_texts(package: Package, pattern: str = "*") -> Texts:
    """Most licences stay in conda's cache, and are not installed into the environment."""
    cached = Path(package["extracted_package_dir"]) / "info"
    if not cached.is_dir():
        print(f"warning: a licence text from {package['name']} is left out, as {cached} is gone", file=sys.stderr)
    return files_under(cached / "licenses", pattern)


def licence_texts(package: Package, packages: dict[str, Package], environment: Path, duckdb: Path) -> Texts:
    # An installed text wins: under the same name, ORC's package caches the licence of its recipe instead of its own.
    texts = cached_texts(package)
    texts |= {Path(Path(name).name): environment / name for name in package["files"] if LICENCE_FILE.fullmatch(name)}
    if package["license"].startswith("GPL-3.0"):
        # GCC's libraries come with their exception to the GPL, but not with the GPL itself.
        texts |= cached_texts(packages["ccache"], "GPL-3.0.txt")
    if package["name"] == "libduckdb":
        # Only DuckDB's source has those of the libraries that are compiled into it.
        texts |= files_under(duckdb, "LICENSE*") | files_under(duckdb, "NOTICE*")
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path, help="the conda environment")
    parser.add_argument("duckdb", type=Path, help="the files from DuckDB's source distribution")
    parser.add_argument("carried", type=Path, help="the files that were copied from the environment, in its layout")
    parser.add_argument("licences", type=Path, help="the folder to write")
    arguments = parser.parse_args()
    for path in arguments.carried.rglob("*"):
        if path.is_file() and not path.is_symlink():
            forget_environment(path, arguments.environment)
    copied = {str(path.relative_to(arguments.carried)) for path in arguments.carried.rglob("*")}
    records = (json.loads(record.read_bytes()) for record in sorted(arguments.environment.glob("conda-meta/*.json")))
    packages = {package["name"]: package for package in records}
    index = INDEX_HEADING
    arguments.licences.mkdir(parents=True, exist_ok=True)
    for package in (package for package in packages.values() if is_carried(package, copied)):
        folder = arguments.licences / package["name"]
        for name, text in licence_texts(package, packages, arguments.environment, arguments.duckdb).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, folder / name)
        index += f"{package['name']:34}{package['version']:16}{package['license']}\n"
    (arguments.licences / "README").write_text(index)


if __name__ == "__main__":
    main()
