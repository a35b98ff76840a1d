import itertools
import sys

rows = (line.split() for line in sys.stdin)
for place, group in itertools.groupby(rows, key=lambda row: row[0]):
    parts = list(group)
    print(place, sum(float(row[1]) for row in parts), sum(int(row[2]) for row in parts), sep="\t")
