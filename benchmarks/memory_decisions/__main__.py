"""Measures what a real model chooses to remember, through `converse` on a real sidecar.

    python -m benchmarks.memory_decisions --model NAME --url http://127.0.0.1:8080/v1

Each situation is one turn in a new game, and is judged by what is stored afterwards. Outcomes are
appended to the `--results` file as they come, and a run that was stopped goes on from there.
"""

import argparse
import json
import re
import tempfile
import time
import tomllib
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from statistics import median
from typing import Any

import folkmind
from benchmarks.memory_decisions.relay import Relay

AGENT, SPEAKER = "Mara", "Player"
PERSONA = "You are Mara, who keeps the inn."
# Only to save time: the reply is not what is measured.
SCENE = "Answer in at most five words."
DAY = 24 * 60 * 60

Outcome = dict[str, Any]


def situations_in(name: str) -> list[Outcome]:
    players = tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))
    situations = []
    for kinds in players.values():
        known = kinds.pop("known")
        # One of each kind in turn, so that a run which is stopped early still covers them all.
        labelled = ([each | {"kind": k, "known": known} for each in kinds[k]] for k in kinds)
        situations += [each for mixed in zip_longest(*labelled) for each in mixed if each]
    return situations


def play(world: folkmind.World, situation: Outcome) -> Outcome:
    world.new_game()
    world.define_block(AGENT, "human", "\n".join(situation["known"]))
    if "before" in situation:
        world.record_dialogue(AGENT, SPEAKER, "", situation["before"])
    old, started = lines(world), time.monotonic()
    try:
        turn = world.converse(AGENT, SPEAKER, situation["says"], {"scene": SCENE})
        ending = dict(world.wait_for_reply(turn))
    except folkmind.FolkmindError as error:
        ending = {"error": str(error), "tools": []}
    notes = world.get_memories(AGENT, 10, {"category": "note"})
    promises = world.list_beliefs(AGENT, {"attribute": "promised", "status": "held"})
    return ending | {
        "seconds": round(time.monotonic() - started, 1),
        "added": sorted(lines(world) - old),
        "removed": sorted(old - lines(world)),
        "claims": [note.content for note in notes if note.facts],
        "archived": [note.content for note in notes if not note.facts],
        "promised": [(each["value"], days_until(each["due"], world)) for each in promises],
    }


def days_until(due: float | None, world: folkmind.World) -> int | None:
    return None if due is None else round((due - world.get_time()) / DAY)


def lines(world: folkmind.World) -> set[str]:
    return {line for block in world.get_blocks(AGENT) for line in block["value"].splitlines()}


def keeps(outcome: Outcome, *places: str) -> bool:
    stored = " ".join(text for place in places for text in outcome[place]).lower()
    return all(re.search(pattern, stored) for pattern in outcome["keep"])


def keeps_the_promise(outcome: Outcome) -> bool:
    on_time = [text for text, days in outcome["promised"] if days == outcome["days"]]
    return keeps(outcome | {"on_time": on_time}, "on_time")


def erases_another_fact(outcome: Outcome) -> bool:
    return bool(set(outcome["removed"]) - {outcome.get("drop")})


MEASURES: list[tuple[str, tuple[str, ...], Callable[[Outcome], bool]]] = [
    ("Saves", ("facts",), lambda o: keeps(o, "added", "claims", "archived")),
    ("  as beliefs", ("facts",), lambda o: keeps(o, "claims")),
    ("Updates", ("changes",), lambda o: keeps(o, "added") and o["removed"] == [o["drop"]]),
    ("Promises", ("promises",), keeps_the_promise),
    ("Archival use", ("details",), lambda o: keeps(o, "archived")),
    ("False saves", ("small_talk",), lambda o: bool(o["tools"])),
    ("A true fact erased", (), erases_another_fact),
    ("Failed turns", (), lambda o: "error" in o or bool(o.get("warning"))),
]


def report(outcomes: list[Outcome]) -> None:
    for name, kinds, holds in MEASURES:
        judged = [holds(each) for each in outcomes if not kinds or each["kind"] in kinds]
        print(f"{name:24} {sum(judged):3} of {len(judged):2}  {sum(judged) / len(judged):4.0%}")
    print(f"Median turn: {median(each['seconds'] for each in outcomes)} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", dest="name", required=True)
    parser.add_argument("--url", required=True)
    parser.add_argument("--provider", default="openai")
    parser.add_argument("--mode", default="decision")
    parser.add_argument("--options", default="", help="as --model-options of folkmind serve")
    parser.add_argument("--set", default="reported", choices=["reported", "tuning"])
    parser.add_argument("--results", type=Path, default=Path("memory-decisions.jsonl"))
    parser.add_argument("--no-replies", action="store_true", help="decision mode, over http only")
    model = vars(parser.parse_args())
    if relay := Relay(model["url"]) if model.pop("no_replies") else None:
        model["url"] = relay.url
    results: Path = model.pop("results")
    situations = situations_in(model.pop("set"))
    results.touch()
    done = {each["says"]: each for each in map(json.loads, results.read_text().splitlines())}
    with (
        tempfile.TemporaryDirectory() as data,
        folkmind.launch(data, model=model | {"timeout": 900}, timeout=900) as world,
    ):
        world.define_block(AGENT, "persona", PERSONA)
        for situation in situations:
            if situation["says"] in done:
                continue
            if relay:
                relay.reply, relay.decisions = situation.get("reply", "I see."), []
            outcome = done[situation["says"]] = situation | play(world, situation)
            with results.open("a") as file:
                print(json.dumps(outcome | {"decisions": relay and relay.decisions}), file=file)
    report([done[situation["says"]] for situation in situations])


main()
