import itertools
import sys

rows = (line.split() for line in sys.stdin)
for station, group in itertools.groupby(rows, key=lambda row: row[0]):
    print(station, " ".join(row[-1] for row in group), sep="\t")
