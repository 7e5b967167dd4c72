"""Write the table behind `kintag.tags.wordnet` from WordNet 3.0's database files.

apt-get install wordnet-base
python scripts/wordnet_table.py /usr/share/wordnet
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kintag.tags.spelling import squeeze
from kintag.tags.wordnet import FORMAT, TABLE

PACKAGE = Path(__file__).parent.parent / "src" / "kintag" / "tags"
NOUN = "1"


class Synset(NamedTuple):
    category: int
    spellings: list[str]
    parents: list[str]
    is_instance: bool


def records(file: Path) -> list[list[str]]:
    """The fields of each line below the licence, which is indented."""
    return [line.split() for line in file.read_text().splitlines() if not line.startswith(" ")]


def read_synsets(folder: Path) -> dict[str, Synset]:
    synsets = {}
    for offset, category, _, words, *rest in records(folder / "data.noun"):
        end = 2 * int(words, 16)
        pointers = [rest[end + 1 + 4 * i : end + 3 + 4 * i] for i in range(int(rest[end]))]
        parents = [target for symbol, target in pointers if symbol in ("@", "@i")]
        is_instance = any(symbol == "@i" for symbol, _ in pointers)
        synsets[offset] = Synset(int(category), rest[:end:2], parents, is_instance)
    return synsets


def read_uses(folder: Path) -> tuple[Counter[tuple[str, int, int]], Counter[str]]:
    """The corpus's counts: of nouns by lemma, category and sense number, and of all other words."""
    nouns: Counter[tuple[str, int, int]] = Counter()
    others: Counter[str] = Counter()
    for part in ("verb", "adj", "adv"):
        others.update({squeeze(lemma): 0 for lemma, *_ in records(folder / f"index.{part}")})
    for sense_key, number, uses in records(folder / "cntlist.rev"):
        lemma, _, place = sense_key.partition("%")
        part, category, *_ = place.split(":")
        if part == NOUN:
            nouns[lemma, int(category), int(number)] += int(uses)
        elif squeeze(lemma) in others:
            others[squeeze(lemma)] += int(uses)
    return nouns, others


def read_words(
    folder: Path, synsets: dict[str, Synset], uses: Counter[tuple[str, int, int]]
) -> dict[str, dict[str, tuple[int, bool]]]:
    """For each word, its synsets in order, each with its uses and whether it has a capital there.

    Lemmas that are alike once squeezed are one word, led by the most used of them.
    """
    alike = defaultdict(list)
    for lemma, _, count, *rest in records(folder / "index.noun"):
        senses = {}
        for number, offset in enumerate(rest[-int(count) :], 1):
            synset = synsets[offset]
            senses[offset] = uses[lemma, synset.category, number], lemma not in synset.spellings
        alike[squeeze(lemma)].append(
            (-sum(n for n, _ in senses.values()), len(lemma), lemma, senses)
        )
    words = {}
    for _, lemmas in sorted(alike.items()):
        lemmas.sort()
        senses = words[lemmas[0][2].replace("_", " ")] = {}
        for offset, sense in chain(*(found.items() for *_, found in lemmas)):
            senses.setdefault(offset, sense)
    return words


def read_mentions(folder: Path, words: Collection[str]) -> list[int]:
    """How many of WordNet's own definitions and examples have each word, or its plural."""
    phrases: Counter[str] = Counter()
    for part in ("noun", "verb", "adj", "adv"):
        for line in (folder / f"data.{part}").read_text().splitlines():
            gloss = re.findall(r"[\w'-]+|[^\w ]", line.partition("|")[2])
            phrases.update({" ".join(gloss[i : i + n]) for n in (1, 2) for i in range(len(gloss))})
    return [phrases[w] + (0 if f"{w}s" in words else phrases[f"{w}s"]) for w in words]


def text(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def main(folder: Path) -> None:
    synsets = read_synsets(folder)
    numbers = {offset: number for number, offset in enumerate(synsets)}
    noun_uses, other_uses = read_uses(folder)
    words = read_words(folder, synsets, noun_uses)
    senses = [(numbers[o], *sense) for found in words.values() for o, sense in found.items()]
    synset, uses, capital = zip(*senses, strict=True)
    np.savez_compressed(
        PACKAGE / TABLE,
        format=FORMAT,
        words=text(words),
        mentions=np.minimum(read_mentions(folder, words), 65_535).astype(np.uint16),
        sense_counts=np.array([len(found) for found in words.values()], np.uint8),
        synsets=np.array(synset, np.int32),
        uses=np.array(uses, np.uint16),
        capitals=np.array(capital),
        categories=np.array([s.category for s in synsets.values()], np.uint8),
        instances=np.array([s.is_instance for s in synsets.values()]),
        parent_counts=np.array([len(s.parents) for s in synsets.values()], np.uint8),
        parents=np.array([numbers[p] for s in synsets.values() for p in s.parents], np.int32),
        plurals=text(" ".join(map(squeeze, forms[:2])) for forms in records(folder / "noun.exc")),
        other_words=text(sorted(other_uses)),
        other_uses=np.array([other_uses[word] for word in sorted(other_uses)], np.uint16),
    )
    lines = (folder / "index.noun").read_text().splitlines()
    notice = [line.strip().partition(" ")[2] for line in lines if line.startswith(" ")]
    (PACKAGE / "WORDNET_LICENSE").write_text("\n".join(notice) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
