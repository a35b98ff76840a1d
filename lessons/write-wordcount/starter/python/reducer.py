import sys

for line in sys.stdin:
    # The lines come sorted by word. Print each word once, with a tab and the sum of its counts.
    print(line.strip())
