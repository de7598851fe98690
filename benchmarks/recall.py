"""Measures recall@5 through the public Python API.

    python -m benchmarks.recall DATA_FOLDER [--model Xenova/all-MiniLM-L6-v2]

Each case is one character. The clock is set to the case's `now`, the memories are added, and each
query is searched. Recall@5 is the mean share of a question's evidence among the first five results.
The weights of search were fitted to these files, so `benchmarks.recall_fit` gives the fair figures.

The data sets were labelled by their authors, and are not part of this repository:
LoCoMo (Maharana et al., ACL 2024), MADial-Bench (He et al., NAACL 2025) and FairytaleQA (Xu et al.,
ACL 2022), where each sentence of a story is one event. Each file is
{"cases": [{"name", "now", "memories": [...], "questions": [{"query", "evidence": [ids]}]}]}.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path
from statistics import mean
from typing import Any

import folkmind

DATA_SETS = {
    "LoCoMo": "locomo-dev.json",
    "MADial-en": "madial-en-dev.json",
    "MADial-zh": "madial-zh-dev.json",
}
ALL_SETS = DATA_SETS | {"FairytaleQA": "fairytale-dev.json"}
RESULTS = 5

Case = dict[str, Any]


def read_cases(file: Path) -> list[Case]:
    cases: list[Case] = json.loads(file.read_bytes())["cases"]
    return cases


def recall_by_case(world: folkmind.World, cases: list[Case]) -> dict[str, list[float]]:
    """The recall of each question."""
    recalls: dict[str, list[float]] = {}
    for case in cases:
        name = case["name"]
        world.set_time(case["now"])
        world.add_memories(name, case["memories"])
        while world.get_world_info()["pending_jobs"]:
            time.sleep(0.1)
        recalls[name] = []
        for question in case["questions"]:
            found = world.search_memories(name, question["query"], RESULTS)
            evidence = set(question["evidence"])
            recalls[name].append(len(evidence & {memory.id for memory in found}) / len(evidence))
    return recalls


def _is_searching_by_meaning(world: folkmind.World) -> bool:
    """Without its model a sidecar searches by words, which would pass for the model's figures."""
    world.add_memory("probe", {"content": "dragon"})
    while world.get_world_info()["pending_jobs"]:
        time.sleep(0.1)
    return "meaning" in world.explain_search("probe", "dragon")[0]["parts"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help=f"the folder of {', '.join(ALL_SETS.values())}")
    parser.add_argument("--model", default="", help="an embedding model: a hub name or a folder")
    arguments = parser.parse_args()
    files = {name: arguments.data / file for name, file in ALL_SETS.items()}
    for file in files.values():
        if not file.is_file():
            parser.error(f"{file} does not exist")

    with (
        tempfile.TemporaryDirectory() as folder,
        folkmind.launch(folder, embedding_model=arguments.model) as world,
    ):
        world.set_time(0)
        if arguments.model and not _is_searching_by_meaning(world):
            parser.error(f"the sidecar could not load the model {arguments.model}")
        for data_set, file in files.items():
            cases = recall_by_case(world, read_cases(file))
            recalls = [recall for case in cases.values() for recall in case]
            print(f"{data_set:<12}{mean(recalls):.3f}  ({len(recalls)} questions)")
            for name, case in cases.items() if len(cases) > 1 else ():
                print(f"  {name:<12}{mean(case):.3f}  ({len(case)})")


if __name__ == "__main__":
    main()
