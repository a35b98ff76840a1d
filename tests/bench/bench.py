"""Runs the parts of the benchmark, and fails if a target is missed. docs/performance.md gives the method."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import grading_bench
import growth_bench
import jobs_bench
import scale_bench
import shell_bench
import streaming_bench
import study_bench
import view_bench
from harness import SOURCE, Bench, Command, heading, row


def shell(bench: Bench) -> None:
    heading("Command", "Time", "Target")
    for name, milliseconds in shell_bench.run(bench.mrlab, bench.scratch):
        row(name, f"{milliseconds:.1f} ms", bench.verdict(name, "under 20 ms", milliseconds < 20))


def hadoop(bench: Bench) -> None:
    script: Command = [sys.executable, SOURCE / "tests/bench/hadoop_bench.py", bench.build]
    sys.stdout.flush()
    if subprocess.run([SOURCE / "tests/history/on-loopback", *script], check=False).returncode != 0:
        bench.misses.append("the predictions for a real cluster")


PARTS: dict[str, Callable[[Bench], None]] = {
    "jobs": jobs_bench.run,
    "growth": growth_bench.run,
    "memory": growth_bench.memory,
    "window": view_bench.run,
    "shell": shell,
    "streaming": streaming_bench.run,
    "scale": lambda bench: bench.report(scale_bench.run(bench.mrlab, bench.scratch)),
    "study": lambda bench: bench.report(study_bench.run(bench.mrlab, bench.scratch, bench.inputs.zipf(10))),
    "grading": lambda bench: bench.report(grading_bench.run(bench.mrlab, bench.scratch)),
    "hadoop": hadoop,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("part", nargs="?", choices=PARTS)
    parser.add_argument(
        "only", nargs="?", default="", help="of jobs or growth, the rows with this in their name"
    )
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        bench = Bench(build, Path(scratch), arguments.only)
        for name in [arguments.part] if arguments.part else PARTS:
            PARTS[name](bench)
    if bench.misses:
        sys.exit(f"Missed: {', '.join(bench.misses)}")


if __name__ == "__main__":
    main()
