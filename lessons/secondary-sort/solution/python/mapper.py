import sys

for line in sys.stdin:
    print(*line.strip().split(","), sep="\t")
