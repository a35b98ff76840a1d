import itertools
import sys

rows = (line.split() for line in sys.stdin)
for _, group in itertools.groupby(rows, key=lambda row: row[0]):
    catches = []
    for _, tag, value in group:
        if tag == "fish":
            catches.append(value)
        for fish in catches if tag == "name" else []:
            print(value, fish, sep="\t")
