"""Writes boats and catches for the seed that it is given. With `strays`, some have no partner."""

import random
import sys
from pathlib import Path

chance = random.Random(int(sys.argv[1]))
ids = chance.sample(range(10, 100), 8)
listed, fishing = (ids[:6], ids[2:]) if "strays" in sys.argv else (ids, ids)
names = ["auk", "gannet", "gull", "petrel", "puffin", "shag", "skua", "tern"]
Path("boats.csv").write_text("".join(f"{boat},{names.pop()}\n" for boat in listed))
catches = [f"{boat},{chance.choice(['cod', 'hake', 'ling', 'sole'])}\n" for boat in fishing * 3]
chance.shuffle(catches)
Path("catches.csv").write_text("".join(catches))
