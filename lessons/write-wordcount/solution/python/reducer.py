import sys

current, total = "", 0
for line in sys.stdin:
    word, count = line.split("\t")
    if word != current and current:
        print(current, total, sep="\t")
        total = 0
    current = word
    total += int(count)
if current:
    print(current, total, sep="\t")
