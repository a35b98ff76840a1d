"""Times compare, sweep and check as whole processes. docs/performance.md gives the method."""

import os
import statistics
import subprocess
import time
from pathlib import Path

ROUNDS = 5


def run(mrlab: Path, scratch: Path, text: Path) -> list[tuple[str, bool]]:
    """Gives each measurement with its target, and whether that is met. `text` has about 10 MB."""
    variables = os.environ | {"MRLAB_HOME": str(scratch / "study")}

    def seconds(*arguments: str | Path) -> float:
        start = time.perf_counter()
        subprocess.run([mrlab, *arguments], env=variables, check=True, capture_output=True)
        return time.perf_counter() - start

    large = [
        f"-Ddfs.blocksize={-(-text.stat().st_size // 9990)}",
        "-Dmapreduce.job.reduces=10",
        "--nodes=100",
    ]
    seconds("run", "wordcount", "--input", text, *large)
    seconds("run", "wordcount", "--input", text, *large, "--no-combiner")
    seconds("run", "java")
    axes = ["--vary", "reducers=1,2,3,4,5,6,7,8,9,10", "--vary", "nodes=1,2,4,8,16"]
    cases = [
        ("compare two runs of 10,000 tasks", ["compare", "1", "2"], 0.2),
        ("sweep the demo over 50 points", ["sweep", "wordcount", *axes], 1.0),
        ("check WordCount in Java", ["check", "3"], 5.0),
    ]
    results = []
    for name, arguments, limit in cases:
        median = statistics.median(seconds(*arguments) for _ in range(ROUNDS))
        results.append((f"{name}: {median:.3f} s; under {limit:g} s", median < limit))
    return results
