import itertools
import sys

rows = (line.split() for line in sys.stdin)
for boat, group in itertools.groupby(rows, key=lambda row: row[0]):
    # Print the boat's name with each fish.
    print(boat, len(list(group)), sep="\t")
