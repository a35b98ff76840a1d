import sys

for line in sys.stdin:
    # Print each word of the line, with a tab and a 1, in place of the whole line.
    print(line.strip())
