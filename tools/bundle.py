"""The last step of an install: cuts the copied libraries' ties to the build environment, and gathers their licences."""

import argparse
import json
import shutil
import sys
from pathlib import Path
from typing import Any

type Package = dict[str, Any]  # conda's record of one

# Their code is in the program itself, so no copied file leads to them.
HEADER_ONLY = {"asio", "cli11", "cpp-httplib", "nlohmann_json", "tomlplusplus"}

INDEX_HEADING = """\
Frazil carries these packages from conda-forge, which publishes the recipe of each with the address of its source.
A package's licence texts, where it has any, are in the folder of its name.

"""


def forget_environment(path: Path, environment: Path) -> None:
    """conda writes its folder into a file wherever that would name /etc or /usr. On another machine the folder may be
    anyone's, and its openssl.cnf could load code. As many slashes keep every offset, and make <folder>/etc into /etc."""
    content = original = path.read_bytes()
    for spelling in {bytes(environment), bytes(environment.resolve())}:
        content = content.replace(spelling, b"/" * len(spelling))
    if content != original:
        path.write_bytes(content)


def carried_packages(environment: Path, carried: Path) -> list[Package]:
    copied = {str(path.relative_to(carried)) for path in carried.rglob("*")}
    packages = (json.loads(record.read_bytes()) for record in sorted(environment.glob("conda-meta/*.json")))
    return [
        package for package in packages if package["name"] in HEADER_ONLY or not copied.isdisjoint(package["files"])
    ]


def copy_licences(package: Package, environment: Path, folder: Path) -> None:
    """Most stay in conda's cache, and are not installed into the environment."""
    cached = Path(package["extracted_package_dir"]) / "info"
    if not cached.is_dir():
        print(f"warning: the licence text of {package['name']} is left out, as {cached} is gone", file=sys.stderr)
    texts = {path.relative_to(cached / "licenses"): path for path in cached.glob("licenses/**/*") if path.is_file()}
    texts |= {
        Path(Path(name).name): environment / name for name in package["files"] if name.startswith("share/licenses/")
    }
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(text, folder / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path, help="the conda environment")
    parser.add_argument("carried", type=Path, help="the files that were copied from it, in the same layout")
    parser.add_argument("licences", type=Path, help="the folder to write")
    arguments = parser.parse_args()
    for path in arguments.carried.rglob("*"):
        if path.is_file() and not path.is_symlink():
            forget_environment(path, arguments.environment)
    index = INDEX_HEADING
    arguments.licences.mkdir(parents=True, exist_ok=True)
    for package in carried_packages(arguments.environment, arguments.carried):
        copy_licences(package, arguments.environment, arguments.licences / package["name"])
        index += f"{package['name']:34}{package['version']:16}{package['license']}\n"
    (arguments.licences / "README").write_text(index)


if __name__ == "__main__":
    main()
