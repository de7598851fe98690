"""python dev.py run python -m benchmarks.speed LOCOMO_FILE [PART...] [--chart FILE]"""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks.speed import calls, reads, saves, start, village
from benchmarks.speed.workload import Workload

PARTS = {
    "calls": calls.measure,
    "after-idling": calls.measure_after_idling,
    "frames": reads.measure_frames,
    "first-calls": reads.measure_first_calls,
    "ram": reads.measure_ram,
    "long-calls": reads.measure_long_calls,
    "start": start.measure,
    "saves": saves.measure,
    "first-reads": village.measure_first_reads,
    "load": village.measure_load,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path, help="the source of texts and queries")
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(PARTS)}")
    parser.add_argument("--chart", type=Path, help="draw the calls part into this SVG or PNG file")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"unknown parts: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        workload = Workload(arguments.locomo, Path(folder))
        for part in arguments.parts or PARTS:
            results = PARTS[part](workload)
            rounded = json.loads(json.dumps(results), parse_float=lambda n: round(float(n), 3))
            print(part, json.dumps(rounded, indent=1), flush=True)
            if part == "calls" and arguments.chart:
                from benchmarks.speed.chart import draw

                draw(results, arguments.chart)


main()
