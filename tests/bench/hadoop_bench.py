"""Calibrates on three jobs of a real cluster and predicts others. docs/model.md gives the method.

It must run within tests/history/on-loopback.
"""

import contextlib
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 3
SEEDS = 5
LARGEST_MEDIAN_ERROR = 0.15


@dataclass(frozen=True)
class Job:
    megabytes: int
    reducers: int = 1
    combiner: bool = True
    buffer_mb: int = 100

    def __str__(self) -> str:
        words = [f"{self.megabytes} MB"]
        words += [f"{self.reducers} reducers"] if self.reducers > 1 else []
        words += [] if self.combiner else ["no combiner"]
        words += [f"sort buffer of {self.buffer_mb} MB"] if self.buffer_mb != Job.buffer_mb else []
        return ", ".join(words)


FITTED = [Job(1), Job(48, reducers=2), Job(24, combiner=False, buffer_mb=4)]
PREDICTED = [
    Job(4),
    Job(32),
    Job(96),
    Job(32, reducers=3),
    Job(32, reducers=6),
    Job(32, combiner=False),
    Job(32, buffer_mb=1),
]
Times = dict[Job, list[float]]


class Lab:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.build = build
        self.scratch = scratch
        self.environment = os.environ | {
            "MRLAB_HOME": str(scratch / "home"),
            "HADOOP_CONF_DIR": str(scratch / "cluster/conf"),
        }

    @contextlib.contextmanager
    def cluster(self) -> Iterator[None]:
        folder = self.scratch / "cluster"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        classpath = f"{self.build}/tests/real_cluster.jar:{self.build}/yarn/*"
        command = ["java", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", classpath, "RealCluster"]
        with (
            (folder / "log").open("w") as log,
            subprocess.Popen([*command, folder], stdout=log, stderr=log) as daemons,
        ):
            try:
                while not (folder / "conf").exists():
                    if daemons.poll() is not None:
                        sys.exit(f"the cluster did not start:\n{(folder / 'log').read_text()[-3000:]}")
                    time.sleep(0.2)
                # The daemons' own code is cold for their first job.
                self.run(Job(1), "--on", "hadoop", "--name", "warm-up")
                yield
            finally:
                shutil.rmtree(folder / "conf", ignore_errors=True)

    def mrlab(self, *arguments: str | Path) -> str:
        done = subprocess.run(
            [self.build / "bin/mrlab", *arguments], env=self.environment, capture_output=True, text=True
        )
        if done.returncode != 0:
            sys.exit(f"mrlab {arguments} failed:\n{done.stderr}")
        return done.stdout

    def run(self, job: Job, *options: str | Path) -> float:
        text = self.scratch / f"zipf-{job.megabytes}.txt"
        if not text.exists():
            subprocess.run([self.build / "bin/zipf_text", text, str(job.megabytes)], check=True)
        settings = {
            "dfs.blocksize": "16m",
            "mapreduce.job.reduces": job.reducers,
            "mapreduce.task.io.sort.mb": job.buffer_mb,
        }
        words = [f"-D{key}={value}" for key, value in settings.items()]
        words += [] if job.combiner else ["--no-combiner"]
        printed = self.mrlab("run", "java", "--input", text, "--json", *words, *options)
        return float(json.loads(printed)["seconds"])

    def measure(self, jobs: Sequence[Job], times: Times) -> None:
        for job in jobs:
            times.setdefault(job, []).append(self.run(job, "--on", "hadoop", "--name", str(job)))

    def report(self, real: Times) -> list[str]:
        """Prints the table, and gives the targets that were missed."""
        cluster = self.scratch / "fitted.toml"
        cluster.write_text(self.mrlab("calibrate", *map(str, FITTED)))
        simulated = {
            job: statistics.mean(
                self.run(job, "--cluster", cluster, "--seed", str(seed)) for seed in range(1, SEEDS + 1)
            )
            for job in real
        }
        errors = {job: simulated[job] / statistics.median(real[job]) - 1 for job in real}
        print("\n| WordCount on | Hadoop | Its spread | mrlab | Error |\n|---|--:|--:|--:|--:|")
        for job, times in real.items():
            spread = "fitted" if job in FITTED else f"{min(times):.1f} to {max(times):.1f} s"
            middle = statistics.median(times)
            print(f"| {job} | {middle:.1f} s | {spread} | {simulated[job]:.1f} s | {errors[job]:+.0%} |")

        median = statistics.median(abs(errors[job]) for job in PREDICTED)
        pairs = list(itertools.permutations(PREDICTED, 2))
        by_median = [(a, b) for a, b in pairs if statistics.median(real[a]) < statistics.median(real[b])]
        clear = [(a, b) for a, b in pairs if max(real[a]) < min(real[b])]
        swapped = [(a, b) for a, b in by_median if simulated[a] >= simulated[b]]
        swapped_clear = [pair for pair in swapped if pair in clear]
        print(f"\nMedian error of the predictions: {median:.1%} (target: under {LARGEST_MEDIAN_ERROR:.0%}).")
        print(
            f"In Hadoop's order: {len(by_median) - len(swapped)} of {len(by_median)} pairs, and "
            f"{len(clear) - len(swapped_clear)} of the {len(clear)} whose spreads lie apart (target: all)."
        )
        for a, b in swapped:
            print(f"Hadoop was faster on ({a}) than on ({b}), and mrlab was not.")
        print(f"\n{cluster.read_text()}")
        misses = ["median error"] if median >= LARGEST_MEDIAN_ERROR else []
        return misses + (["ranking"] if swapped_clear or not clear else [])


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        lab = Lab(build, Path(scratch))
        real: Times = {}
        for jobs in [FITTED + PREDICTED] + [PREDICTED] * (ROUNDS - 1):
            with lab.cluster():
                lab.measure(jobs, real)
        if misses := lab.report(real):
            sys.exit(f"Missed: {', '.join(misses)}")


if __name__ == "__main__":
    main()
