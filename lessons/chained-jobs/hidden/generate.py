"""Prints a text with a few common words and many rare ones, for the seed that it is given."""

import random
import sys

chance = random.Random(int(sys.argv[1]))
words = [f"word{number}" for number in range(60)]
for _ in range(20):
    print(*chance.choices(words, [1 / rank for rank in range(1, 61)], k=7))
