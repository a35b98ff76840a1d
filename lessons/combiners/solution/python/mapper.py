import sys

for line in sys.stdin:
    place, number = line.strip().split(",")
    print(place, number, 1, sep="\t")
