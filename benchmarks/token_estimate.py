"""Checks the built-in token estimate against real tokenizers.

    python -m benchmarks.token_estimate DATA_FOLDER [--tokenizers HUB_NAME ...]

Each memory set of benchmarks/recall.py goes into a sidecar without a tokenizer, which builds a
prompt for each question at each budget, half of them with campaign history. Then real tokenizers
count those prompts.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean, median

from huggingface_hub import hf_hub_download

import folkmind
from benchmarks.recall import DATA_SETS, Case, read_cases
from folkmind.workers.tokenizer import load_token_counter
from folkmind_protocol.operations.prompts import BuiltPrompt
from tests.archive.campaign import play

TOKENIZERS = ["FacebookAI/xlm-roberta-base", "HuggingFaceTB/SmolLM3-3B", "openai-community/gpt2"]
BUDGETS = (100, 200, 500, 1000, 2000)
QUESTIONS_PER_CASE = 80


def prompts_for(world: folkmind.World, case: Case) -> list[tuple[BuiltPrompt, int]]:
    world.set_time(case["now"])
    world.add_memories(case["name"], case["memories"])
    partner = case["memories"][0]["participants"][0]
    prompts = []
    for number, question in enumerate(case["questions"][:QUESTIONS_PER_CASE]):
        context = {"query": question["query"], "other_agent": partner}
        context["include_history"] = number % 2 == 1
        prompts += [(world.build_prompt(case["name"], context, size), size) for size in BUDGETS]
    return prompts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tokenizers", nargs="+", default=TOKENIZERS)
    options = parser.parse_args()
    built = {}
    with tempfile.TemporaryDirectory() as folder, folkmind.launch(folder) as world:
        play(world, 1, 100)
        for name, file in DATA_SETS.items():
            world.configure_prompts({"language": "chinese" if name.endswith("zh") else "english"})
            cases = read_cases(options.data / file)
            built[name] = [prompt for case in cases for prompt in prompts_for(world, case)]
    print(f"{'':42}{'prompts':>8}{'in budget':>11}   real / estimate: median, highest")
    for tokenizer in options.tokenizers:
        count = load_token_counter(Path(hf_hub_download(tokenizer, "tokenizer.json")))
        for name, prompts in built.items():
            counted = [(count(each["text"]), each["tokens"], size) for each, size in prompts]
            held = mean(real <= size for real, _, size in counted)
            ratios = [real / estimate for real, estimate, _ in counted if estimate]
            print(
                f"{tokenizer:30}{name:12}{len(prompts):8}{held:11.1%}"
                f"{median(ratios):26.2f}{max(ratios):9.2f}"
            )


if __name__ == "__main__":
    main()
