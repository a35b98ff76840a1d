import sys

for line in sys.stdin:
    boat, rest = line.strip().split(",")
    # Add a tag that says which file this is.
    print(boat, rest, sep="\t")
