"""Runs fuzzers for so much CPU time each. Their corpora, logs and findings stay in the build's folder `fuzz`."""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# The sources whose string literals are the words of a fuzzer's input.
WORDS = {
    "avro": ["iceberg/avro/*.cpp", "iceberg/manifest_schema.cpp"],
    "puffin": ["iceberg/puffin.cpp"],
    "metadata": ["iceberg/*_json.cpp", "iceberg/type.cpp", "iceberg/transform.cpp"],
    "json_schema": ["stream/schema/*.cpp"],
    "sql": ["sql/syntax/*.cpp"],
}


def dictionary(name):
    sources = [path.read_text() for pattern in WORDS.get(name, []) for path in (ROOT / "src").glob(pattern)]
    words = {word for source in sources for word in re.findall(r'"([-$a-zA-Z_(][-\w ().]{0,30})"', source)}
    gap = " " if name == "sql" else ""
    return "".join(f'"{gap}{word}{gap}"\n' for word in sorted(words | {"null"}))


def fuzz(build, name, seconds):
    folder = build / "fuzz" / name
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    (folder / "words").write_text(dictionary(name))
    # No input is long enough to have a right to much time or memory, beyond what it may unpack to.
    limits = ["-max_len=16384", "-timeout=60", "-malloc_limit_mb=600"]
    options = [f"-dict={folder}/words", f"-artifact_prefix={folder}/", "-entropic_scale_per_exec_time=1"]
    command = [
        build / "bin" / f"{name}_fuzzer",
        *limits,
        *options,
        "-print_funcs=0",
        "-print_final_stats=1",
        folder / "corpus",
    ]
    with (folder / "log").open("w") as log:
        limited = ["sh", "-c", f'ulimit -S -t {seconds} && exec "$@"', "sh", *command]
        _, status, usage = os.wait4(subprocess.Popen(limited, cwd=ROOT, stderr=log).pid, 0)
    runs = re.findall(r"number_of_executed_units: (\d+)", (folder / "log").read_text(errors="replace")) or [0]
    verdict = "nothing found" if status == 0 else f"FAILED: see {folder / 'log'}"
    print(f"{name}: {usage.ru_utime + usage.ru_stime:.0f} CPU seconds, {int(runs[-1]):,} inputs, {verdict}", flush=True)
    return status == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--seconds", type=int, required=True)
    parser.add_argument("names", nargs="+")
    arguments = parser.parse_args()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(
            list(pool.map(lambda name: fuzz(arguments.build.resolve(), name, arguments.seconds), arguments.names))
        )


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
