import os
import sys

tag = "name" if os.environ["mapreduce_map_input_file"].endswith("boats.csv") else "fish"  # noqa: SIM112
for line in sys.stdin:
    boat, rest = line.strip().split(",")
    print(boat, tag, rest, sep="\t")
