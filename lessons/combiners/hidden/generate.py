"""Writes two files of places and numbers, for the seed that it is given."""

import random
import sys
from pathlib import Path

chance = random.Random(int(sys.argv[1]))
for name, lines, highest in (("wet.csv", 150, 900), ("dry.csv", 50, 200)):
    rows = (
        f"{chance.choice(['bay', 'cape', 'hill', 'moor'])},{chance.randrange(highest) / 10}\n"
        for _ in range(lines)
    )
    Path(name).write_text("".join(rows))
