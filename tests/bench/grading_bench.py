"""Times the grading of a class. docs/performance.md gives the method."""

import json
import subprocess
import time
from pathlib import Path

LESSON = Path(__file__).resolve().parents[2] / "lessons/write-wordcount"
STUDENTS = 200
# Each is a change to the solution, with the score that it should get. Six in ten submissions are right.
RIGHT = ("", "", 10)
CHANGES = {
    "python": [
        ("line.split()", "line.lower().split()", 7),
        ("line.split()", 'line.strip().split(" ")', 7),
        ("\nif current:", "\nif not current:", 0),
        ("int(count)", "count", 0),
        *[RIGHT] * 6,
    ],
    "java": [
        ("line.toString()", "line.toString().toLowerCase()", 7),
        ("line.toString()", 'line.toString(), " "', 7),
        ("total += count.get()", "total += 1", 0),
        ("long total = 0;", "long total = 0", 0),
        *[RIGHT] * 6,
    ],
}


def grade(mrlab: Path, scratch: Path, language: str, limit: int) -> tuple[str, bool]:
    """No two submissions have the same bytes, so that no cache could serve one for another."""
    folder = scratch / f"class-{language}"
    wanted = []
    for student in range(STUDENTS):
        right, wrong, score = CHANGES[language][student % 10]
        wanted.append(score)
        (folder / f"s{student:03}").mkdir(parents=True)
        for source in (LESSON / "solution" / language).iterdir():
            signature = f"{'#' if language == 'python' else '//'} {student}\n"
            (folder / f"s{student:03}" / source.name).write_text(
                source.read_text().replace(right, wrong) + signature
            )
    start = time.perf_counter()
    report = subprocess.run([mrlab, "grade", LESSON, folder, "--json"], check=True, capture_output=True)
    seconds = time.perf_counter() - start
    if [entry["score"] for entry in json.loads(report.stdout)] != wanted:
        raise SystemExit(f"the {language} class did not get the scores that it should")
    return f"grade {STUDENTS} submissions in {language}: {seconds:.0f} s; under {limit} s", seconds < limit


def run(mrlab: Path, scratch: Path) -> list[tuple[str, bool]]:
    return [grade(mrlab, scratch, "python", 120), grade(mrlab, scratch, "java", 360)]
