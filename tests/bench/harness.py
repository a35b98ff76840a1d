"""What the parts of the benchmark share: running a whole process, and holding a figure against its target."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from inputs import Inputs

SOURCE = Path(__file__).resolve().parents[2]
Command = Sequence[str | Path]


@dataclass
class Usage:
    seconds: float
    peak_mb: float


class Bench:
    def __init__(self, build: Path, scratch: Path, only: str) -> None:
        self.build = build
        self.scratch = scratch
        self.only = only
        self.mrlab = build / "bin/mrlab"
        self.inputs = Inputs(build, scratch / "inputs")
        self.environment = os.environ | {"MRLAB_HOME": str(scratch / "home")}
        # Were PYTHONUNBUFFERED set, it would slow only the peers' scripts.
        self.environment.pop("PYTHONUNBUFFERED", None)
        self.misses: list[str] = []

    def measure(self, command: Command) -> Usage:
        with tempfile.TemporaryFile() as log:
            start = time.perf_counter()
            process = subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if status != 0:
                log.seek(0)
                sys.exit(f"{command} failed:\n{log.read().decode(errors='replace')}")
        return Usage(seconds, usage.ru_maxrss * 1024 / 1e6)

    def output(self, *arguments: str | Path) -> bytes:
        return subprocess.check_output([self.mrlab, *arguments], env=self.environment)

    def clear(self, *folders: str) -> None:
        for folder in folders:
            shutil.rmtree(self.scratch / folder, ignore_errors=True)

    def run(self, scenario: str | Path, source: Path, *options: str) -> Usage:
        """With no run or file in the workspace, so that storing the input is part of the time."""
        self.clear("home/runs", "home/store", "home/hdfs", "ours")
        return self.measure(
            [self.mrlab, "run", scenario, "--input", source, "--output", self.scratch / "ours", *options]
        )

    def verdict(self, name: str, target: str, is_met: bool) -> str:
        if not is_met:
            self.misses.append(name)
        return f"{target}: {'met' if is_met else 'MISSED'}"

    def report(self, results: list[tuple[str, bool]]) -> None:
        print()
        for line, is_met in results:
            print(self.verdict(line, line, is_met), flush=True)


def heading(*columns: str) -> None:
    print()
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
