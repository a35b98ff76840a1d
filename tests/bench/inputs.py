"""The benchmark's inputs. Each is seeded, and is made when it is first asked for."""

import bz2
import gzip
import random
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

DICTIONARIES = Path("/usr/share/dictd")
MEGABYTE = 1_000_000


def lines_of(megabytes: float, line: Callable[[random.Random], str]) -> bytes:
    chance = random.Random(1)
    text = bytearray()
    while len(text) < megabytes * MEGABYTE:
        text += "".join(line(chance) + "\n" for _ in range(1000)).encode()
    return bytes(text)


def common_first(chance: random.Random, count: int) -> int:
    """A rank whose probability is close to 1 / rank."""
    return int(count ** chance.random())


class Inputs:
    def __init__(self, build: Path, folder: Path) -> None:
        self.build = build
        self.folder = folder

    def made(self, name: str, files: Callable[[], Iterator[tuple[str, bytes]]]) -> Path:
        folder = self.folder / name
        if not folder.exists():
            folder.mkdir(parents=True)
            for file, content in files():
                (folder / file).write_bytes(content)
        return folder

    def file(self, name: str, content: Callable[[], bytes]) -> Path:
        return self.made(name, lambda: iter([(name, content())])) / name

    def zipf(self, megabytes: int) -> Path:
        path = self.folder / f"zipf-{megabytes}.txt"
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            subprocess.run([self.build / "bin/zipf_text", path, str(megabytes)], check=True)
        return path

    def dictionary(self, name: str) -> Path:
        return self.file(
            f"{name}.txt", lambda: gzip.decompress((DICTIONARIES / f"{name}.dict.dz").read_bytes())
        )

    def two_lines(self) -> Path:
        return self.file("two.txt", lambda: b"Hello World Bye World\nHello Hadoop Goodbye Hadoop\n")

    def distinct(self, megabytes: int) -> Path:
        def line(chance: random.Random) -> str:
            return chance.randbytes(60).hex(" ", 6)

        return self.file(f"distinct-{megabytes}.txt", lambda: lines_of(megabytes, line))

    def one_word(self) -> Path:
        return self.file("one.txt", lambda: (b"again " * 9 + b"again\n") * (40 * MEGABYTE // 60))

    def long_lines(self) -> Path:
        def content() -> bytes:
            text = self.dictionary("wn").read_bytes().replace(b"\n", b" ")
            return b"\n".join(text[at : at + 3 * MEGABYTE] for at in range(0, len(text), 3 * MEGABYTE))

        return self.file("long.txt", content)

    def cjk(self) -> Path:
        def word(rank: int) -> str:
            return "".join(chr(0x4E00 + rank * step % 20011) for step in (1, 7919, 104729)[: 1 + rank % 3])

        words = [word(rank) for rank in range(100_000)]

        def line(chance: random.Random) -> str:
            return " ".join(words[common_first(chance, len(words) - 1)] for _ in range(15))

        return self.file("cjk.txt", lambda: lines_of(40, line))

    def gzipped(self) -> Path:
        return self.file("wn.gz", lambda: gzip.compress(self.dictionary("wn").read_bytes(), 6))

    def bzipped(self) -> Path:
        return self.file("wn.bz2", lambda: bz2.compress(self.dictionary("wn").read_bytes()))

    def pieces(self, count: int, size: int) -> Path:
        """Files of that many bytes each, cut from a dictionary."""

        def files() -> Iterator[tuple[str, bytes]]:
            text = self.dictionary("wn").read_bytes()
            for number in range(count):
                yield f"{number:05}.txt", text[number * size : (number + 1) * size]

        return self.made(f"pieces-{count}-{size}", files)

    def readings(self) -> Path:
        def line(chance: random.Random) -> str:
            return f"station{common_first(chance, 50_000)},{chance.randrange(100_000)}"

        return self.file("readings.csv", lambda: lines_of(40, line))

    def tables(self) -> Path:
        def files() -> Iterator[tuple[str, bytes]]:
            yield "boats.csv", "".join(f"{n},boat {n * 7919 % 100_003}\n" for n in range(400_000)).encode()
            yield "catches.csv", lines_of(32, lambda c: f"{c.randrange(400_000)},{c.randbytes(6).hex()}")

        return self.made("tables", files)

    def links(self) -> Path:
        def content() -> bytes:
            chance, pages = random.Random(1), 300_000
            links = (" ".join(f"p{common_first(chance, pages)}" for _ in range(8)) for _ in range(pages))
            return "".join(f"p{page} {line}\n" for page, line in enumerate(links, 1)).encode()

        return self.file("links.txt", content)
