"""Times `hdfs dfs` commands, from the start of the process to its end, on an empty HDFS and a full one."""

import os
import statistics
import subprocess
import time
from pathlib import Path

FOLDERS = 100
FILES_PER_FOLDER = 1000
ROUNDS = 21

# One round leaves the HDFS as it found it.
COMMANDS = [
    ["-mkdir", "/data/new"],
    ["-put", "note.txt", "/data/new"],
    ["-ls", "/data"],
    ["-cat", "/data/new/note.txt"],
    ["-count", "/"],
    ["-mv", "/data/new", "/data/old"],
    ["-rm", "-r", "/data/old"],
]


def time_dfs(mrlab: Path, scratch: Path, arguments: list[str]) -> float:
    """Runs one command and gives its milliseconds."""
    variables = {"MRLAB_HOME": str(scratch / "home"), "MRLAB_CLUSTER": "hadoop3", "HADOOP_USER_NAME": ""}
    command = [str(mrlab), "hdfs", "dfs", *arguments]
    start = time.perf_counter()
    subprocess.run(command, cwd=scratch, env=os.environ | variables, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1000


def medians(mrlab: Path, scratch: Path, state: str) -> list[tuple[str, float]]:
    rounds = []
    for number in range(ROUNDS):
        (scratch / "note.txt").write_text(f"new bytes for round {number}, {state}\n")
        rounds.append([time_dfs(mrlab, scratch, command) for command in COMMANDS])
    return [
        (f"hdfs dfs {command[0]}, {state}", statistics.median(times[index] for times in rounds))
        for index, command in enumerate(COMMANDS)
    ]


def fill(mrlab: Path, scratch: Path) -> None:
    """Puts files whose contents all differ."""
    batch = scratch / "batch"
    batch.mkdir()
    for folder in range(FOLDERS):
        for file in range(FILES_PER_FOLDER):
            with open(batch / f"file{file}", "r+" if folder else "w") as text:
                text.write(f"file {file} of folder {folder}\n")
        time_dfs(mrlab, scratch, ["-put", "batch", f"/data/folder{folder}"])


def run(mrlab: Path, scratch: Path) -> list[tuple[str, float]]:
    """Gives each measurement's name and median milliseconds. Works in a new folder within `scratch`."""
    mrlab, scratch = mrlab.resolve(), scratch.resolve() / "shell"
    scratch.mkdir(parents=True)
    time_dfs(mrlab, scratch, ["-mkdir", "/data"])
    empty = medians(mrlab, scratch, "empty")
    fill(mrlab, scratch)
    return empty + medians(mrlab, scratch, f"{FOLDERS * FILES_PER_FOLDER:,} files")
