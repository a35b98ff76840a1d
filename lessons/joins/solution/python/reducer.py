import itertools
import sys

rows = (line.split() for line in sys.stdin)
for _, group in itertools.groupby(rows, key=lambda row: row[0]):
    tables: dict[str, list[str]] = {"name": [], "fish": []}
    for _, tag, value in group:
        tables[tag].append(value)
    for name, fish in itertools.product(tables["name"], tables["fish"]):
        print(name, fish, sep="\t")
