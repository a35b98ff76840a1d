"""Times mrlab as whole processes, beside Hadoop's local mode. docs/performance.md gives the method."""

import argparse
import filecmp
import gzip
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import grading_bench
import scale_bench
import shell_bench
import study_bench

GCIDE = Path("/usr/share/dictd/gcide.dict.dz")
SCRIPTS = Path(__file__).resolve().parents[2] / "scenarios/code"
HADOOP_FOLDERS = ("hadoop.tmp.dir", "mapreduce.jobtracker.staging.root.dir")
Command = Sequence[str | Path]


@dataclass
class Usage:
    seconds: float
    peak_mb: float


class Bench:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.build = build
        self.scratch = scratch
        self.mrlab = build / "bin/mrlab"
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

    def verdict(self, name: str, target: str, is_met: bool) -> str:
        if not is_met:
            self.misses.append(name)
        return f"{target}: {'met' if is_met else 'MISSED'}"

    def zipf(self, megabytes: int) -> Path:
        path = self.scratch / f"zipf-{megabytes}.txt"
        if not path.exists():
            self.measure([self.build / "bin/zipf_text", path, str(megabytes)])
        return path

    def gcide(self) -> Path:
        path = self.scratch / "gcide.txt"
        with gzip.open(GCIDE) as packed, path.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        return path

    def run_mrlab(self, source: Path, *options: str) -> Usage:
        """In an empty workspace, so that storing the input is part of the time."""
        for folder in ("home", "ours"):
            shutil.rmtree(self.scratch / folder, ignore_errors=True)
        return self.measure(
            [self.mrlab, "run", "wordcount", "--input", source, "--output", self.scratch / "ours", *options]
        )

    def run_hadoop(self, source: Path, combiner: bool) -> Usage:
        shutil.rmtree(self.scratch / "theirs", ignore_errors=True)
        classpath = f"{self.build}/tests/oracle.jar:{self.build}/hadoop/*"
        folders = [f"-D{key}={self.scratch}/tmp" for key in HADOOP_FOLDERS]
        job: Command = [source, self.scratch / "theirs", "combiner" if combiner else "none"]
        return self.measure(["java", "-cp", classpath, "StockWordCount", *folders, *job])

    def jobs(self) -> None:
        demo = self.scratch / "demo"
        demo.mkdir()
        (demo / "file01.txt").write_text("Hello World\nBye World\n")
        (demo / "file02.txt").write_text("Hello Hadoop\nGoodbye Hadoop\n")
        cases = [
            ("two short files", demo, True),
            ("Zipf text, 1 MB", self.zipf(1), True),
            ("dict-gcide, 40 MB", self.gcide(), True),
            ("Zipf text, 100 MB", self.zipf(100), True),
            ("Zipf text, 100 MB, no combiner", self.zipf(100), False),
        ]
        print("\n| WordCount on | mrlab | Hadoop | Ratio | Target |\n|---|--:|--:|--:|---|")
        for name, source, combiner in cases:
            options = [] if combiner else ["--no-combiner"]
            rounds = [
                (self.run_mrlab(source, *options).seconds, self.run_hadoop(source, combiner).seconds)
                for _ in range(3)
            ]
            if not filecmp.cmp(
                self.scratch / "ours/part-r-00000", self.scratch / "theirs/part-r-00000", shallow=False
            ):
                sys.exit(f"{name}: the outputs differ")
            ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
            target = ("under 50 ms", ours < 0.05) if source == demo else ("10x", theirs / ours >= 10)
            verdict = self.verdict(name, *target)
            print(
                f"| {name} | {ours:.3f} s | {theirs:.2f} s | {theirs / ours:.0f}x | {verdict} |", flush=True
            )

    def memory(self) -> None:
        print("\n| Zipf text, 1 GB | Time | Peak memory | Target |\n|---|--:|--:|---|")
        for name, options in (("with the combiner", []), ("without", ["--no-combiner"])):
            usage = self.run_mrlab(self.zipf(1000), *options)
            verdict = self.verdict(f"1 GB {name}", "under 600 MB", usage.peak_mb < 600)
            print(f"| {name} | {usage.seconds:.1f} s | {usage.peak_mb:.0f} MB | {verdict} |", flush=True)

    def shell(self) -> None:
        print("\n| Command | Time | Target |\n|---|--:|---|")
        for name, milliseconds in shell_bench.run(self.mrlab, self.scratch):
            print(
                f"| {name} | {milliseconds:.1f} ms | {self.verdict(name, 'under 20 ms', milliseconds < 20)} |"
            )

    def streaming_round(self, source: Path) -> tuple[float, float, float]:
        """The seconds of mrlab, of the pipeline and of Madoop, whose outputs must agree."""
        for folder in ("home", "madoop"):
            shutil.rmtree(self.scratch / folder, ignore_errors=True)
        mapper, reducer = SCRIPTS / "mapper.py", SCRIPTS / "reducer.py"
        scripts: Command = ["-mapper", mapper, "-reducer", reducer]
        self.measure([self.mrlab, "hdfs", "dfs", "-put", source, "in"])
        ours = self.measure([self.mrlab, "mapred", "streaming", "-input", "in", "-output", "out", *scripts])
        pipeline = '"$0" <"$2" | LC_ALL=C sort | "$1" >"$3"'
        piped = self.measure(["sh", "-c", pipeline, mapper, reducer, source, self.scratch / "piped"])
        paths: Command = ["-input", source, "-output", self.scratch / "madoop"]
        madoop = self.measure([self.build / "venv/bin/madoop", *paths, *scripts])
        outputs = [
            subprocess.check_output([self.mrlab, "hdfs", "dfs", "-cat", "out/part*"], env=self.environment),
            (self.scratch / "piped").read_bytes(),
            b"".join(part.read_bytes() for part in (self.scratch / "madoop").iterdir()),
        ]
        if len({tuple(sorted(output.splitlines())) for output in outputs}) != 1:
            sys.exit("streaming: the outputs differ")
        return ours.seconds, piped.seconds, madoop.seconds

    def streaming(self) -> None:
        rounds = [self.streaming_round(self.zipf(20)) for _ in range(3)]
        ours, piped, madoop = (statistics.median(times) for times in zip(*rounds, strict=True))
        print(
            "\n| Python word count, 20 MB, against | mrlab | Peer | Ratio | Target |\n|---|--:|--:|--:|---|"
        )
        for name, theirs, least in (("a shell pipeline", piped, 1), ("Madoop", madoop, 2)):
            verdict = self.verdict(name, f"{least}x", theirs / ours >= least)
            print(
                f"| {name} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}x | {verdict} |", flush=True
            )

    def java_round(self, source: Path, program: Command) -> tuple[float, float]:
        """The seconds of mrlab and of Hadoop's local mode, whose outputs must agree, without the upload."""
        for folder in ("home", "theirs"):
            shutil.rmtree(self.scratch / folder, ignore_errors=True)
        jar = self.build / "tests/programs.jar"
        self.measure([self.mrlab, "hdfs", "dfs", "-put", source, "input"])
        ours = self.measure([self.mrlab, "hadoop", "jar", jar, *program, "input", "output"])
        folders = [f"-D{key}={self.scratch}/tmp" for key in HADOOP_FOLDERS]
        stock: Command = ["java", "-cp", f"{jar}:{self.build}/hadoop/*", *program, *folders]
        theirs = self.measure([*stock, source, self.scratch / "theirs"])
        cat: Command = [self.mrlab, "hdfs", "dfs", "-cat", "output/part-r-00000"]
        expected = (self.scratch / "theirs/part-r-00000").read_bytes()
        if subprocess.check_output(cat, env=self.environment) != expected:
            sys.exit(f"{program}: the outputs differ")
        return ours.seconds, theirs.seconds

    def java(self) -> None:
        two_lines = self.scratch / "two-lines.txt"
        two_lines.write_text("Hello World Bye World\nHello Hadoop Goodbye Hadoop\n")
        cases = [
            ("WordCount, two lines", ["WordCount"], two_lines, 7, 4.0),
            ("WordCount, Zipf text, 100 MB", ["WordCount"], self.zipf(100), 3, 2.5),
            ("WordCount, dict-gcide, 40 MB", ["WordCount"], self.gcide(), 3, 2.5),
            ("secondary sort, own key, 20 MB", ["Program", "SecondarySort"], self.zipf(20), 3, 2.0),
        ]
        print("\n| The same jar | mrlab | Hadoop | Ratio | Target |\n|---|--:|--:|--:|---|")
        for name, program, source, count, least in cases:
            rounds = [self.java_round(source, program) for _ in range(count)]
            ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
            verdict = self.verdict(name, f"{least:g}x", theirs / ours >= least)
            print(
                f"| {name} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}x | {verdict} |", flush=True
            )

    def report(self, results: list[tuple[str, bool]]) -> None:
        print()
        for line, is_met in results:
            print(self.verdict(line, line, is_met), flush=True)

    def scale(self) -> None:
        self.report(scale_bench.run(self.mrlab, self.scratch))

    def grading(self) -> None:
        self.report(grading_bench.run(self.mrlab, self.scratch))

    def study(self) -> None:
        self.report(study_bench.run(self.mrlab, self.scratch, self.zipf(10)))

    def hadoop(self) -> None:
        tests = Path(__file__).resolve().parents[1]
        script: Command = [sys.executable, tests / "bench/hadoop_bench.py", self.build]
        sys.stdout.flush()
        if subprocess.run([tests / "history/on-loopback", *script], check=False).returncode != 0:
            self.misses.append("the predictions for a real cluster")

    def idle_share(self) -> float:
        """Of one core, over three seconds, once the window has settled."""
        with subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True
        ) as server:
            assert server.stdout is not None
            environment = self.environment | {"DISPLAY": f":{server.stdout.readline().strip()}"}
            with subprocess.Popen([self.mrlab, "view", "last"], env=environment) as window:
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

    def window(self) -> None:
        source = self.zipf(10)
        block_size = -(-source.stat().st_size // 9990)
        usage = self.run_mrlab(
            source, f"-Ddfs.blocksize={block_size}", "-Dmapreduce.job.reduces=10", "--nodes", "100"
        )
        print(f"\nA run of 10,000 tasks on 100 nodes, made in {usage.seconds:.1f} s.")
        print("\n| In the window | Median | Worst | Target |\n|---|--:|--:|---|")
        limits = {"open": 300, "seek,": 16, "frame,": 4, "follow": 16, "edit": 100}
        report = subprocess.check_output(
            [self.build / "bin/window_bench", "last"], env=self.environment, text=True
        )
        for line in report.splitlines():
            name, median, worst = line.split("\t")
            limit = limits[name.split()[0]]
            verdict = self.verdict(name, f"under {limit} ms", float(worst) < limit)
            print(f"| {name} | {median} ms | {worst} ms | {verdict} |")
        share = self.idle_share()
        print(f"| idle | {share:.1%} of a core | | {self.verdict('idle', 'under 1%', share < 0.01)} |")


def main() -> None:
    parts = {
        "jobs": Bench.jobs,
        "memory": Bench.memory,
        "window": Bench.window,
        "shell": Bench.shell,
        "streaming": Bench.streaming,
        "java": Bench.java,
        "scale": Bench.scale,
        "study": Bench.study,
        "grading": Bench.grading,
        "hadoop": Bench.hadoop,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("part", nargs="?", choices=parts)
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        bench = Bench(build, Path(scratch))
        for name in [arguments.part] if arguments.part else parts:
            parts[name](bench)
    if bench.misses:
        sys.exit(f"Missed: {', '.join(bench.misses)}")


if __name__ == "__main__":
    main()
