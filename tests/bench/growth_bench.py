"""Times the same work at two sizes, one ten times the other; and memory at 1 GB."""

import shutil
import statistics
from collections.abc import Callable

from harness import Bench, heading, row

MOST_GROWTH = 12


def with_runs(bench: Bench, count: int) -> None:
    """Leaves a workspace with that many runs."""
    bench.run("wordcount", bench.inputs.two_lines())
    for number in range(2, count + 1):
        shutil.copy(bench.scratch / "home/runs/1.sqlite", bench.scratch / f"home/runs/{number}.sqlite")


def run(bench: Bench) -> None:
    made = bench.inputs

    def tasks(count: int, nodes: int, reducers: int = 10) -> float:
        source = made.zipf(1)
        block = f"-Ddfs.blocksize={source.stat().st_size // count + 1}"
        return bench.run(
            "wordcount", source, block, f"--nodes={nodes}", f"-Dmapreduce.job.reduces={reducers}"
        ).seconds

    def among_runs(count: int, *arguments: str) -> float:
        with_runs(bench, count)
        return bench.measure([bench.mrlab, *arguments]).seconds

    def put(count: int) -> float:
        bench.clear("home")
        return bench.measure([bench.mrlab, "hdfs", "dfs", "-put", made.pieces(count, 1000), "in"]).seconds

    cases: list[tuple[str, int, Callable[[int], float]]] = [
        ("MB of text", 100, lambda size: bench.run("wordcount", made.zipf(size)).seconds),
        ("MB of distinct keys", 20, lambda size: bench.run("wordcount", made.distinct(size)).seconds),
        ("MB to sort", 20, lambda size: bench.run("sort", made.zipf(size)).seconds),
        ("MB through Python", 4, lambda size: bench.run("streaming", made.zipf(size)).seconds),
        ("MB through Java", 20, lambda size: bench.run("java", made.zipf(size)).seconds),
        ("files", 1000, lambda count: bench.run("wordcount", made.pieces(count, 1000)).seconds),
        ("maps on 4 nodes", 5000, lambda count: tasks(count, 4)),
        ("maps on 100 nodes", 5000, lambda count: tasks(count, 100)),
        ("reducers, with 100 maps on 100 nodes", 500, lambda count: tasks(100, 100, count)),
        ("nodes, with 5,000 maps", 1000, lambda count: tasks(5000, count)),
        ("nodes and maps together", 500, lambda count: tasks(10 * count, count)),
        ("files to `-put`", 1000, put),
        ("runs, for `runs list`", 100, lambda count: among_runs(count, "runs", "list")),
        (
            "runs, for `runs list --search`",
            100,
            lambda count: among_runs(count, "runs", "list", "--search", "x"),
        ),
        ("runs, for `runs rm`", 100, lambda count: among_runs(count, "runs", "rm", "1")),
        ("runs, for `run`", 100, lambda count: among_runs(count, "run", "wordcount")),
    ]
    heading("Size", "Time", "Ten times that", "Ratio", "Target")
    for name, size, seconds in cases:
        if bench.only not in name:
            continue
        small, large = (statistics.median(seconds(size * factor) for _ in range(3)) for factor in (1, 10))
        verdict = bench.verdict(name, f"{MOST_GROWTH}x at most", large / small <= MOST_GROWTH)
        row(f"{size:,} {name}", f"{small:.3g} s", f"{large:.3g} s", f"{large / small:.1f}x", verdict)


def memory(bench: Bench) -> None:
    heading("Zipf text, 1 GB", "Time", "Peak memory", "Target")
    for name, options in (("with the combiner", []), ("without", ["--no-combiner"])):
        usage = bench.run("wordcount", bench.inputs.zipf(1000), *options)
        verdict = bench.verdict(f"1 GB {name}", "under 600 MB", usage.peak_mb < 600)
        row(name, f"{usage.seconds:.1f} s", f"{usage.peak_mb:.0f} MB", verdict)
