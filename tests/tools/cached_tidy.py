"""Runs clang-tidy on every file of a build, except those that have passed just as they are now."""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "mrlab" / "tidy"


def fingerprint(entry: dict[str, str], setup: bytes) -> str:
    """Covers the file, the project's headers that it includes and its flags, wherever the checkout lies."""
    command = shlex.split(entry["command"])
    output = command.index("-o")
    del command[output : output + 2]
    rule = subprocess.check_output([*command, "-MM"], cwd=entry["directory"], text=True)
    digest = hashlib.sha256(setup + " ".join(command).replace(str(ROOT), "").encode())
    for name in shlex.split(rule.replace("\\\n", " "))[1:]:
        digest.update(Path(entry["directory"], name).read_bytes())
    return digest.hexdigest()


def passes(entry: dict[str, str], build: str, setup: bytes) -> bool:
    stamp = CACHE / fingerprint(entry, setup)
    if stamp.exists():
        return True
    # clang finds a deprecated call inside libstdc++ 12's stable_sort. g++ still rejects those in the project.
    command = [TIDY, "--quiet", "--extra-arg=-Wno-deprecated-declarations", "-p", build, entry["file"]]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        stamp.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build = sys.argv[1]
    entries = json.loads(Path(build, "compile_commands.json").read_text())
    setup = subprocess.check_output([TIDY, "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda entry: passes(entry, build, setup), entries))
    print(f"clang-tidy: {results.count(True)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
