import sys

for line in sys.stdin:
    station, day, reading = line.strip().split(",")
    print(station, reading, sep="\t")
