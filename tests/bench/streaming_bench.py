"""Times a Python word count beside a shell pipeline and Madoop."""

import statistics
import sys
from pathlib import Path

from harness import SOURCE, Bench, Command, heading, row


def one_round(bench: Bench, source: Path) -> tuple[float, float, float]:
    """The seconds of mrlab, of the pipeline and of Madoop, whose outputs must agree."""
    bench.clear("home", "madoop")
    mapper, reducer = SOURCE / "scenarios/code/mapper.py", SOURCE / "scenarios/code/reducer.py"
    scripts: Command = ["-mapper", mapper, "-reducer", reducer]
    bench.output("hdfs", "dfs", "-put", source, "in")
    ours = bench.measure([bench.mrlab, "mapred", "streaming", "-input", "in", "-output", "out", *scripts])
    pipeline = '"$0" <"$2" | LC_ALL=C sort | "$1" >"$3"'
    piped = bench.measure(["sh", "-c", pipeline, mapper, reducer, source, bench.scratch / "piped"])
    paths: Command = ["-input", source, "-output", bench.scratch / "madoop"]
    madoop = bench.measure([bench.build / "venv/bin/madoop", *paths, *scripts])
    outputs = [
        bench.output("hdfs", "dfs", "-cat", "out/part*"),
        (bench.scratch / "piped").read_bytes(),
        b"".join(part.read_bytes() for part in (bench.scratch / "madoop").iterdir()),
    ]
    if len({tuple(sorted(output.splitlines())) for output in outputs}) != 1:
        sys.exit("streaming: the outputs differ")
    return ours.seconds, piped.seconds, madoop.seconds


def run(bench: Bench) -> None:
    rounds = [one_round(bench, bench.inputs.zipf(20)) for _ in range(3)]
    ours, piped, madoop = (statistics.median(times) for times in zip(*rounds, strict=True))
    heading("Python word count, 20 MB, against", "mrlab", "Peer", "Ratio", "Target")
    for name, theirs, least in (("a shell pipeline", piped, 1), ("Madoop", madoop, 2)):
        verdict = bench.verdict(name, f"{least}x", theirs / ours >= least)
        row(name, f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}x", verdict)
