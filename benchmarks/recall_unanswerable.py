"""Counts how often a search answers a question about something that never happened.

    python -m benchmarks.recall_unanswerable [--model NAME]

It also counts the paraphrases whose memory is among the first five results. The questions are in
recall_questions.toml, and are model-labelled.
"""

import argparse
import tomllib
from pathlib import Path
from typing import NamedTuple

from benchmarks.recall_fit import Embed, embedding, searches
from folkmind.memory.ranking import HOUR

CHARACTERS = tomllib.loads(Path(__file__).with_name("recall_questions.toml").read_text("utf-8"))


class Counts(NamedTuple):
    never_happened: int
    answered: int
    paraphrases: int
    found: int


def measure(character: str, embed: Embed | None) -> Counts:
    contents, never, paraphrases = (
        CHARACTERS[character][key] for key in ("memories", "never", "paraphrases")
    )
    case = {
        "now": len(contents) * HOUR,
        "memories": [
            {"id": content, "content": content, "timestamp": position * HOUR}
            for position, content in enumerate(contents)
        ],
        "questions": [{"query": query} for query in (*never, *paraphrases)],
    }
    results = {search.text: index.search(search) for index, search in searches(case, embed)}
    found = sum(
        any(memory.content.startswith(start) for memory in results[query])
        for query, start in paraphrases.items()
    )
    return Counts(len(never), sum(bool(results[query]) for query in never), len(paraphrases), found)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--model", help="an embedding model: a hub name or a folder")
    model = parser.parse_args().model
    embed = embedding(model, {}) if model else None
    for character in CHARACTERS:
        print(character, measure(character, embed))


if __name__ == "__main__":
    main()
