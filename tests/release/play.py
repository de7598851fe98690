"""Makes the calls in a JSON file with the client that it imports, and prints what came of them."""

import asyncio
import json
import sys
from pathlib import Path

import folkmind


def plain(value):
    if isinstance(value, folkmind.Memory):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


async def play(world, calls):
    results, latest = [], {}
    for op, given in calls:
        arguments = [latest.get(each, each) if isinstance(each, str) else each for each in given]
        if op == "import_files":
            arguments = [{name: text.encode() for name, text in given[0].items()}]
        try:
            result = getattr(world, op)(*arguments)
            if isinstance(world, folkmind.AsyncWorld):
                result = await result
        except folkmind.FolkmindError as error:
            result = {"error": error.code, "message": error.message}
        latest[f"${op}"] = result
        results.append(plain(result))
    return results, [(event.event, plain(vars(event))) for event in world.take_events()]


async def main(style, url, token, calls):
    if style == "async":
        async with folkmind.connect_async(url, token) as world:
            return await play(world, calls)
    with folkmind.connect(url, token, events=None) as world:
        return await play(world, calls)


if __name__ == "__main__":
    code, style, url, token, file = sys.argv[1:]
    assert Path(folkmind.__file__).is_relative_to(code), folkmind.__file__
    print(json.dumps(asyncio.run(main(style, url, token, json.loads(Path(file).read_bytes())))))
