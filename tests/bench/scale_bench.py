"""Holds estimated runs against the paper of 2004 and against real runs. docs/scale.md gives the method."""

import gzip
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

PAPER_SECONDS = {
    "paper-grep": 150,
    "paper-sort": 891,
    "paper-sort-no-backup": 1283,
    "paper-sort-kill-200": 933,
}
SEEDS = 10
DICTIONARIES = ["gcide", "wn", "foldoc", "jargon", "freedict-eng-deu"]
TEXT_BYTES = 100_000_000
PEAK_SECONDS = 10


@dataclass
class Run:
    seconds: float
    shuffle_bytes: int
    real_seconds: float
    processor_seconds: float
    peak_mb: float
    recording: Path

    def ask(self, query: str) -> float:
        with closing(sqlite3.connect(self.recording)) as database:
            return float(database.execute(query).fetchone()[0])

    def last_end(self, phase: str) -> float:
        """Of that phase, in an attempt that succeeded and was no backup."""
        return self.ask(
            "SELECT max(spans.end_ns) / 1e9 FROM spans JOIN attempts ON attempts.id = spans.attempt "
            f"WHERE phase = '{phase}' AND outcome = 'succeeded' AND purpose != 'backup'"
        )

    def peak_input_gb(self) -> float:
        return self.ask(
            f"SELECT sum(bytes) / {PEAK_SECONDS}e9 AS rate FROM transfers WHERE kind = 'read' "
            f"GROUP BY end_ns / {PEAK_SECONDS * 10**9} ORDER BY rate DESC"
        )


def simulate(mrlab: Path, scratch: Path, *arguments: str | Path) -> Run:
    """Runs and records in an empty workspace."""
    home = scratch / "home"
    shutil.rmtree(home, ignore_errors=True)
    command: list[str | Path] = [mrlab, "run", *arguments, "--json"]
    variables = os.environ | {"MRLAB_HOME": str(home)}
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=variables, stdout=out, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        real_seconds = time.perf_counter() - start
        out.seek(0)
        log.seek(0)
        if status != 0:
            sys.exit(f"{command} failed:\n{log.read().decode(errors='replace')}")
        result = json.load(out)
    return Run(
        result["seconds"],
        result["counters"]["REDUCE_SHUFFLE_BYTES"],
        real_seconds,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss * 1024 / 1e6,
        home / f"runs/{result['id']}.sqlite",
    )


def span(values: list[float]) -> str:
    return f"{min(values):,.0f} to {max(values):,.0f}"


def reproduce(mrlab: Path, scratch: Path, name: str, seeds: int) -> list[tuple[str, bool]]:
    runs, maps, shuffles, peaks = [], [], [], []
    for seed in range(1, seeds + 1):
        runs.append(simulate(mrlab, scratch, name, "--seed", str(seed)))
        maps.append(runs[-1].last_end("spill"))
        shuffles.append(runs[-1].last_end("shuffle"))
        peaks.append(runs[-1].peak_input_gb())
    paper = PAPER_SECONDS[name]
    seconds = [run.seconds for run in runs]
    real = max(run.real_seconds for run in runs)
    processor = max(run.processor_seconds for run in runs)
    memory = max(run.peak_mb for run in runs)
    results = [
        (
            f"{name}, {seeds} seeds: {span(seconds)} s; within 15% of {paper:,}",
            all(abs(each - paper) <= 0.15 * paper for each in seconds),
        ),
        (
            f"{name}: up to {real:.1f} s ({processor:.1f} s of CPU), {memory:.0f} MB; under 15 s and 1 GB",
            real < 15 and memory < 1000,
        ),
    ]
    if name == "paper-grep":
        results.append((f"{name}: input peaks at {span(peaks)} GB/s; above 30", min(peaks) > 30))
    if name == "paper-sort":
        near = all(abs(each - 600) <= 90 for each in shuffles)
        results.append((f"{name}: maps end at {span(maps)} s; before 200", max(maps) < 200))
        results.append((f"{name}: the shuffle ends at {span(shuffles)} s; within 15% of 600", near))
    return results


def write_texts(scratch: Path) -> tuple[Path, dict[str, Path]]:
    """Gives the whole text, and two samples of a hundredth of it."""
    whole, lines, stretches = (scratch / f"{name}.txt" for name in ("whole", "lines", "stretches"))
    with whole.open("wb") as text:
        for name in DICTIONARIES:
            with gzip.open(f"/usr/share/dictd/{name}.dict.dz") as packed:
                shutil.copyfileobj(packed, text)
        if text.tell() < TEXT_BYTES:
            sys.exit(f"the dictionaries have only {text.tell():,} bytes")
        text.truncate(TEXT_BYTES)
    with whole.open("rb") as text, lines.open("wb") as by_line, stretches.open("wb") as by_stretch:
        by_line.writelines(line for number, line in enumerate(text) if number % 100 == 0)
        for offset in range(0, TEXT_BYTES, TEXT_BYTES // 100):
            text.seek(offset)
            by_stretch.write(text.read(TEXT_BYTES // 10_000))
    return whole, {"every 100th line": lines, "100 stretches": stretches}


def predict(mrlab: Path, scratch: Path) -> list[tuple[str, bool]]:
    whole, samples = write_texts(scratch)
    results = []
    for combiner, options in (("with", []), ("without", ["--no-combiner"])):
        real = simulate(mrlab, scratch, "wordcount", "--input", whole, *options)
        for name, sample in samples.items():
            size = str(TEXT_BYTES)
            guess = simulate(mrlab, scratch, "wordcount", "--input", sample, "--stands-for", size, *options)
            shuffle = guess.shuffle_bytes / real.shuffle_bytes - 1
            seconds = guess.seconds / real.seconds - 1
            line = f"{name}, {combiner} the combiner: shuffle bytes {shuffle:+.1%}, time {seconds:+.1%}"
            results.append((f"{line}; within 20%", max(abs(shuffle), abs(seconds)) <= 0.2))
    return results


def run(mrlab: Path, scratch: Path, seeds: int = SEEDS) -> list[tuple[str, bool]]:
    """Gives each measurement with its target, and whether that is met. Works in a new folder in `scratch`."""
    mrlab, scratch = mrlab.resolve(), scratch.resolve() / "scale"
    scratch.mkdir(parents=True)
    results = [result for name in PAPER_SECONDS for result in reproduce(mrlab, scratch, name, seeds)]
    return results + predict(mrlab, scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        verdicts = run(Path(sys.argv[1]), Path(folder), int(sys.argv[2]) if len(sys.argv) > 2 else SEEDS)
    for measurement, is_met in verdicts:
        print(f"{measurement}: {'met' if is_met else 'MISSED'}")
    sys.exit(0 if all(is_met for _, is_met in verdicts) else 1)
