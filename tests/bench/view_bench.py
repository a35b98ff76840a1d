"""Times the window's work on a large run, and its processor time while idle."""

import os
import subprocess
import sys
import time
from pathlib import Path

from growth_bench import with_runs
from harness import Bench, heading, row

LIMITS_MS = {"open": 300, "seek,": 16, "frame,": 4, "follow": 16, "edit": 100, "start": 300, "search": 500}


def idle_share(bench: Bench) -> float:
    """Of one core, over three seconds, once the window has settled."""
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True
    ) as server:
        assert server.stdout is not None
        environment = bench.environment | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        with subprocess.Popen([bench.mrlab, "view", "last"], env=environment) as window:
            ticks = []
            for _ in range(2):
                time.sleep(3)
                fields = Path(f"/proc/{window.pid}/stat").read_text().split()
                ticks.append(int(fields[13]) + int(fields[14]))
            is_open = window.poll() is None
            window.terminate()
        server.terminate()
    if not is_open:
        sys.exit("the window did not stay open")
    return (ticks[1] - ticks[0]) / os.sysconf("SC_CLK_TCK") / 3


def run(bench: Bench) -> None:
    source = bench.inputs.zipf(10)
    block = f"-Ddfs.blocksize={-(-source.stat().st_size // 9990)}"
    with_runs(bench, 999)
    usage = bench.measure(
        [
            bench.mrlab,
            "run",
            "wordcount",
            "--input",
            source,
            block,
            "-Dmapreduce.job.reduces=10",
            "--nodes=100",
        ]
    )
    print(f"\nA run of 10,000 tasks on 100 nodes, made in {usage.seconds:.1f} s, the last of 1,000 runs.")
    heading("In the window", "Median", "Worst", "Target")
    report = subprocess.check_output(
        [bench.build / "bin/window_bench", "last"], env=bench.environment, text=True
    )
    for line in report.splitlines():
        name, median, worst = line.split("\t")
        limit = LIMITS_MS[name.split()[0]]
        row(
            name,
            f"{median} ms",
            f"{worst} ms",
            bench.verdict(name, f"under {limit} ms", float(worst) < limit),
        )
    share = idle_share(bench)
    row("idle", f"{share:.1%} of a core", "", bench.verdict("idle", "under 1%", share < 0.01))
