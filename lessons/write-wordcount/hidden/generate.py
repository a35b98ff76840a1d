"""Writes two text files for the seed that it is given. With `untidy`, they are as people type them."""

import random
import sys
from pathlib import Path

chance = random.Random(int(sys.argv[1]))
is_untidy = "untidy" in sys.argv
words = ["".join(chance.choices("aeilnorst", k=chance.randint(2, 6))) for _ in range(25)]
if is_untidy:
    words += ["Tide", "tide", "tide,", "it's", "42", "café", "바다", "海"]
gaps = [" ", " ", "  ", "\t", " \t "] if is_untidy else [" "]

for name in ("first.txt", "second.txt"):
    lines = []
    for _ in range(16):
        pieces = [chance.choice(gaps) + chance.choice(words) for _ in range(chance.randint(1, 8))]
        lines.append("".join(pieces) if is_untidy else "".join(pieces).strip())
    if is_untidy:
        lines[3:3] = ["", "  ", " ".join(words[-8:]) + " "]
    Path(name).write_text("\n".join(lines) + ("" if is_untidy else "\n"), encoding="utf-8")
