"""Times each job in C++ and in Java, beside that Java in Hadoop's local mode."""

import statistics
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import SOURCE, Bench, heading, row
from inputs import Inputs

ROUNDS = 3
HADOOP_FOLDERS = ("hadoop.tmp.dir", "mapreduce.jobtracker.staging.root.dir")
NO_COMBINER = "-Dcombiner=false"


@dataclass
class Case:
    name: str
    job: str
    source: Callable[[Inputs], Path]
    options: Sequence[str] = ()
    cpp_target: float = 5
    java_target: float = 2


CASES = [
    Case("WordCount, two lines", "wordcount", Inputs.two_lines, (), 20, 4),
    Case("WordCount, Zipf text, 1 MB", "wordcount", lambda made: made.zipf(1), (), 10),
    Case("WordCount, Zipf text, 100 MB", "wordcount", lambda made: made.zipf(100), (), 15, 2.5),
    Case("the same, no combiner", "wordcount", lambda made: made.zipf(100), [NO_COMBINER], 10),
    Case("WordCount, dict-gcide, 40 MB", "wordcount", lambda made: made.dictionary("gcide"), (), 10),
    Case("all keys distinct, 40 MB", "wordcount", lambda made: made.distinct(40)),
    Case("one key, no combiner, 40 MB", "wordcount", Inputs.one_word, [NO_COMBINER]),
    Case("lines of 3 MB, 31 MB", "wordcount", Inputs.long_lines),
    Case("CJK text, 40 MB", "wordcount", Inputs.cjk),
    Case("gzip, 31 MB unpacked", "wordcount", Inputs.gzipped),
    Case("bzip2, 31 MB unpacked", "wordcount", Inputs.bzipped),
    # With its default buffer, Hadoop would clear 100 MB for each file.
    Case(
        "10,000 files of 1 KB",
        "wordcount",
        lambda made: made.pieces(10_000, 1000),
        ["-Dmapreduce.task.io.sort.mb=1"],
    ),
    Case("grep, 31 MB", "grep", lambda made: made.dictionary("wn"), [r"-Dmapreduce.mapper.regex=[a-z]+ing"]),
    Case("sort, 31 MB", "sort", lambda made: made.dictionary("wn")),
    Case("inverted-index, 30 files of 1 MB", "inverted-index", lambda made: made.pieces(30, 1_000_000)),
    Case("top-n, 31 MB", "top-n", lambda made: made.dictionary("wn")),
    Case("mean, 40 MB", "mean", Inputs.readings),
    Case("secondary-sort, 40 MB; in Java with its own key", "secondary-sort", Inputs.readings),
    Case("join, 40 MB", "join", Inputs.tables),
    Case("pagerank, three rounds, 14 MB", "pagerank", Inputs.links, ["-Dpagerank.rounds=3"]),
    Case("anagrams, a learner's own file, 31 MB", "anagrams", lambda made: made.dictionary("wn")),
]


def in_hadoop(bench: Bench, case: Case, source: Path) -> tuple[float, bytes]:
    bench.clear("theirs")
    output = bench.scratch / "theirs/output"
    jars = f"{bench.build}/tests/peers.jar:{bench.build}/hadoop/*"
    folders = [f"-D{key}={bench.scratch}/theirs/tmp" for key in HADOOP_FOLDERS]
    usage = bench.measure(["java", "-cp", jars, "Peers", case.job, *folders, *case.options, source, output])
    return usage.seconds, (output / "part-r-00000").read_bytes()


def in_cpp(bench: Bench, case: Case, source: Path) -> tuple[float, bytes]:
    scenario = SOURCE / "scenarios/code/anagrams.toml" if case.job == "anagrams" else case.job
    options = ["--no-combiner" if option == NO_COMBINER else option for option in case.options]
    usage = bench.run(scenario, source, "-Dmapreduce.job.reduces=1", *options)
    return usage.seconds, (bench.scratch / "ours/part-r-00000").read_bytes()


def in_java(bench: Bench, case: Case, source: Path) -> tuple[float, bytes]:
    bench.clear("home/runs", "home/store", "home/hdfs")
    bench.output("hdfs", "dfs", "-mkdir", "data")
    bench.output("hdfs", "dfs", "-put", source, "data")
    jar = bench.build / "tests/peers.jar"
    usage = bench.measure(
        [bench.mrlab, "hadoop", "jar", jar, "Peers", case.job, *case.options, f"data/{source.name}", "output"]
    )
    return usage.seconds, bench.output("hdfs", "dfs", "-cat", "output/part-r-00000")


def measure(bench: Bench, case: Case) -> None:
    source = case.source(bench.inputs)
    medians, outputs = [], set()
    for runner in (in_hadoop, in_cpp, in_java):
        times: list[float] = []
        # A round that takes long varies little.
        while len(times) < ROUNDS and (sum(times) < 8 or len(times) == 2):
            seconds, output = runner(bench, case, source)
            times.append(seconds)
            # Hadoop's fetch order, and so the order of a key's values from several maps, is not repeatable.
            outputs.add(hash(tuple(sorted(output.splitlines()))))
        medians.append(statistics.median(times))
    if len(outputs) != 1:
        sys.exit(f"{case.name}: the outputs differ")
    hadoop, cpp, java = medians
    cells = [case.name, f"{hadoop:.2f} s"]
    for language, seconds, target in (("C++", cpp, case.cpp_target), ("Java", java, case.java_target)):
        verdict = bench.verdict(f"{case.name} in {language}", f"{target:g}x", hadoop / seconds >= target)
        cells += [f"{seconds:.3g} s", f"{hadoop / seconds:.1f}x", verdict]
    row(*cells)


def run(bench: Bench) -> None:
    heading("Job", "Hadoop", "C++", "Ratio", "Target", "Java", "Ratio", "Target")
    for case in CASES:
        if bench.only in case.name:
            measure(bench, case)
