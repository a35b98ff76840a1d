import itertools
import sys

name = ""
rows = (line.split() for line in sys.stdin)
for _, group in itertools.groupby(rows, key=lambda row: row[0]):
    for _, tag, value in sorted(group, reverse=True):
        if tag == "name":
            name = value
        else:
            print(name, value, sep="\t")
