"""Prints shuffled readings for the seed that it is given. A second argument is the last day."""

import random
import sys

chance = random.Random(int(sys.argv[1]))
days = range(1, int(sys.argv[2]) + 1 if len(sys.argv) > 2 else 366)
stations = ["bay", "bayside", "cape", "hill", "moor"]
lines = [
    f"{station},{day},{chance.randint(-9, 30)}" for station in stations for day in chance.sample(days, 8)
]
chance.shuffle(lines)
print(*lines, sep="\n")
