"""Plays one short game that writes every kind of record, and stores it in every form.

`python dev.py run python -m tests.storage.scripted_game` writes tests/fixtures/format-N for the
present format. Run it after you add a kind or a field, until that format is released.
"""

import asyncio
import re
import shutil
import subprocess
import sys
from pathlib import Path

from devtools.postgres import installed_postgres, program_environment
from folkmind.dialogue.chat import Answer
from folkmind.runtime.world import World
from folkmind.storage.postgres import PostgresStorage
from folkmind.storage.sqlite import SqliteStorage
from folkmind.world.formats import FORMAT
from folkmind.world.services import Services
from tests.postgres import Postgres
from tests.secrets.village import WordVectors, at_rest, do
from tests.sidecars import WEEK, run_command
from tests.world.in_process import LocalClient

RELEASED_FORMATS = {1}
MARA, TOM = {"agent": "Mara"}, {"agent": "Tom"}
LANTERN = {
    **{"id": "lantern", "timestamp": 60, "category": "event", "participants": ["Wren"]},
    **{"content": "Wren returned my lantern", "summary": "Lantern returned", "importance": 0.9},
    **{"location": "mill", "tags": ["favour"], "pinned": True, "secret": True, "source": "Tom"},
    **{"confidence": 0.75, "metadata": {"quest": [1, 2.5, None]}},
    "facts": [{"subject": "lantern", "attribute": "place", "value": "mill"}],
}
THEFT = {"id": "theft", "content": "Wren stole a loaf", "importance": 0.8}
LOAN = {
    "id": "loan",
    "facts": [{"subject": "Wren", "attribute": "debt", "value": 4, "due": 9 * WEEK}],
}
LORE = [{"id": "password", "content": "The password is heron"}]
NOTICES = {"label": "notices", "value": "No news", "options": {"shared": True, "limit": 200}}
STATE = {"world": {"threat_level": 2}, "npc_locations": [{"id": "Rhea", "morale": 60}]}
TURN = {"full_state": STATE, "state_delta": {"flags_added": ["Gate damaged"]}}
FINE = {"description": "Demand a fine.", "arguments": {"gold": {"type": "integer", "maximum": 9}}}

SETUP = [
    ("add_memory", TOM | {"memory": {"content": "Woke before the clock began"}}),
    ("set_time", {"seconds": 0, "shift_memories": True}),
    ("configure_world", {"settings": {"memory_limit": 500}}),
    ("configure_archive", {"settings": {"summary_interval": 2}}),
    ("configure_blocks", {"settings": {"eagerness": "high"}}),
    ("configure_conversation", {"settings": {"reflect_after": 1, "player": "Wren"}}),
    ("define_actions", {"actions": {"fine": FINE}}),
    ("configure_gossip", {"settings": {"secret_trust": 50}}),
    ("configure_prompts", {"settings": {"templates": {"recent_heading": "Lately:"}}}),
    ("revoke_tokens", {"subject": "cheat"}),
    ("set_token_limit", MARA | {"limit": 90_000}),
    ("define_feeling_axes", {"axes": {"trust": {}, "awe": {"half_life_hours": 336}}}),
    (
        "define_attributes",
        {"attributes": {"place": {}, "debt": {"text": "{subject} owes {value}"}}},
    ),
    ("define_memories", MARA | {"memories": [{"content": "I was born at the mill"}]}),
    ("define_group", {"group": "guards", "lore": LORE, "members": ["Tom"]}),
    ("define_block", TOM | NOTICES),
    ("define_block", TOM | {"label": "orders", "value": "Hold the gate"}),
]
PLAY = [
    ("add_memory", MARA | {"memory": LANTERN}),
    ("add_memory", MARA | {"memory": {"content": "Swept the floor"}}),
    ("add_memory", {"agent": "李明", "memory": {"content": "北门的桥塌了"}}),
    ("update_relationship", {"agent1": "Mara", "agent2": "李明", "change": 12}),
    (
        "record_event",
        {"memory": THEFT, "witnesses": ["Tom"], "actor": "Wren", "effects": {"trust": -30}},
    ),
    ("tell", {"speaker": "Tom", "listener": "李明", "id": "theft"}),
    ("tell_lie", {"speaker": "Wren", "listener": "李明", "memory": {"content": "Tom sleeps"}}),
    *[("record_event", {"memory": LOAN, "witnesses": ["Tom", "Ida"]})] * 2,
    ("tell_lie", {"speaker": "Wren", "listener": "Ida", "memory": LOAN | {"id": "boast"}}),
    ("refute", {"agent": "Ida", "id": "boast"}),
    *[("adjust_feeling", {"agent": "Ida", "other": "Tom", "axis": "awe", "change": 1})] * 65,
    ("add_temporary_agent", {"agent": "Pedlar", "memories": [{"content": "I sell pots"}]}),
    ("set_block", MARA | {"label": "human", "value": "Is called Wren"}),
    ("set_block", TOM | {"label": "notices", "value": "Curfew at ten"}),
    ("delete_block", TOM | {"label": "orders"}),
    *(("record_turn", TURN | {"turn_number": number}) for number in (1, 2, 3)),
    ("advance_time", {"seconds": 2 * WEEK}),
    ("consolidate_old_memories", MARA),
    ("converse", TOM | {"speaker": "Wren", "text": "Good evening", "id": "turn"}),
    ("wait_for_reply", {"id": "turn"}),
]


class Guard:
    """A language model with one line, and one insight."""

    name, problem, mode = "guard", "", "tools"

    async def ask(self, question, meter, on_text=None):
        meter.input_tokens += 100
        meter.output_tokens += 10
        insight = '{"insights": [{"text": "Wren bears watching.", "sources": [1]}]}'
        return Answer(insight if question.schema else "Move along.")


async def play(storage):
    """Returns the world's export."""
    await storage.start("")
    services = Services(
        sentence_model=WordVectors(), language_model=Guard(), wall_clock=lambda: 1_800_000_000.0
    )
    world = World("default", storage.store("default"), services)
    try:
        await world.open()
        client = LocalClient(world)
        for op, arguments in [("new_game", {}), *SETUP, *PLAY, ("save_slot", {"name": "day 14"})]:
            await do(client, op, **arguments)
            await at_rest(client)
        return await do(client, "export_world")
    finally:
        await world.close()
        await storage.close()


def dump(database):
    """As plain SQL, without the lines that only psql or a later server understands."""
    programs = installed_postgres()
    options = ["--schema=folkmind", "--no-owner", "--rows-per-insert=1000"]
    text = subprocess.check_output(
        [programs / "pg_dump", *options, database],
        env=program_environment(programs),
        encoding="utf-8",
    )
    text = re.sub(r"(?m)^(--|\\|SET (?!check_function_bodies)).*\n", "", text)
    return re.sub(r"\n{3,}", "\n\n", text).lstrip()


def write_fixture(folder):
    shutil.rmtree(folder, ignore_errors=True)
    data = folder / "data"
    folder.mkdir()
    (folder / "export.txt").write_bytes(asyncio.run(play(SqliteStorage(data))).encode())
    for name in ("export.json", "export.zip"):
        run_command("export", folder / name, "--data", data, check=True)
    for file in filter(Path.is_file, data.iterdir()):
        file.unlink()
    with Postgres(durable=False) as server:
        database = server.new_database()
        asyncio.run(play(PostgresStorage(database, lease_seconds=60)))
        (folder / "postgres.sql").write_bytes(dump(database).encode())


if __name__ == "__main__":
    if FORMAT in RELEASED_FORMATS:
        sys.exit(f"Format {FORMAT} is released, so its fixture stays. Raise FORMAT first.")
    write_fixture(Path(__file__).parents[1] / "fixtures" / f"format-{FORMAT}")
