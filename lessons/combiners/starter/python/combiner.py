import itertools
import sys

rows = (line.split() for line in sys.stdin)
for place, group in itertools.groupby(rows, key=lambda row: row[0]):
    numbers = [float(row[1]) for row in group]
    print(place, sum(numbers) / len(numbers), sep="\t")
