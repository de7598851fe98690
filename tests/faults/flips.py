"""Flips one seeded bit of a stored world, then saves over a good slot and exports.

Run many with `python -m tests.faults.flips [FLIPS] [SEED] [--postgres]`.
"""

import json
import random
import shutil
import sqlite3
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

from folkmind import FolkmindError
from folkmind.runtime import exports
from folkmind.storage.sqlite import SqliteStorage
from folkmind.world.formats import FORMAT
from tests.postgres import Postgres, run_sql
from tests.sidecars import Sidecar

EXPORT = Path(__file__).parents[1] / "fixtures" / f"format-{FORMAT}" / "export.txt"
COLUMNS = ("partition", "kind", "key", "value")


def fill(world):
    """A world with every kind of record, and a good slot."""
    world.import_world(EXPORT.read_text())
    world.add_memories("Odo", [{"content": f"Sold loaf {number}"} for number in range(60)])
    world.save_slot("good")


def play_on(world):
    world.update_relationship("Mara", "Tom", 3)


def unless_damaged(call, *arguments):
    """Returns the result, or the error that says that the world cannot be used."""
    try:
        return call(*arguments)
    except FolkmindError as error:
        assert error.code in ("damaged", "newer_format"), error
        assert (
            error.code == "newer_format" or "The newest undamaged slot is 'good'" in error.message
        )
        return error


def flip_in_file(path, chance):
    """Anywhere, but more often in the first bytes of a page, where little matters much."""
    with path.open("r+b") as file:
        offset = chance.randrange(path.stat().st_size)
        if chance.random() < 0.2:
            offset = offset // 4096 * 4096 + chance.randrange(100)
        file.seek(offset := min(offset, path.stat().st_size - 1))
        (byte,) = file.read(1)
        file.seek(offset)
        file.write(bytes([byte ^ 1 << chance.randrange(8)]))


class Flips:
    def __init__(self, sidecar, seed):
        self.sidecar, self.chance = sidecar, random.Random(seed)
        self.outcomes = Counter()
        with sidecar.connect("reference") as world:
            fill(world)
            self.saved = self.records(world.export_world())
            play_on(world)
            self.played = self.records(world.export_world())

    @staticmethod
    def records(export):
        return json.dumps(exports.read(export))

    def judge(self, world, place):
        """Whatever was flipped, an export and the slot hold exactly what the game wrote."""
        steps = [(world.export_world,), (world.save_slot, "good")]
        order = self.chance.choice([1, -1])
        export, save = [unless_damaged(*step) for step in steps[::order]][::order]
        assert isinstance(export, FolkmindError) or self.records(export) == self.played
        self.outcomes[place, "refused" if save else "harmless"] += 1
        world.load_slot("good")
        assert self.records(world.export_world()) == (self.saved if save else self.played)
        world.save_slot("good")

    def in_files(self, number, template):
        """In turn: while the world is closed, while it is open, and in its open journal."""
        name, place = f"flip {number}", ("closed", "open", "journal")[number % 3]
        folder = SqliteStorage(self.sidecar.data).folder(name)
        shutil.copytree(template / place.replace("journal", "open"), folder.path.parent)
        if place == "closed":
            flip_in_file(folder.path, self.chance)
        world = unless_damaged(self.sidecar.connect, name)
        if isinstance(world, FolkmindError):
            self.outcomes[place, "taken for a newer format"] += 1
            return
        with world:
            if place != "closed":
                play_on(world)
                suffix = ".db-wal" if place == "journal" else ".db"
                flip_in_file(folder.path.with_suffix(suffix), self.chance)
            self.judge(world, place)
        folder.slots.extract("good", template / "slot.db")
        with closing(sqlite3.connect(template / "slot.db")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]

    def in_rows(self, world, database):
        """In any column of any record, or the record is lost."""
        world.load_slot("clean")
        world.save_slot("good")
        play_on(world)
        query = "SELECT ctid::text, partition, kind, key, value FROM folkmind.records"
        own = "WHERE world = (SELECT max(id) FROM folkmind.worlds) ORDER BY 2, 3, 4"
        row, *cells = self.chance.choice(run_sql(database, f"{query} {own}"))
        place = self.chance.choice([*(c for c, v in zip(COLUMNS, cells, strict=True) if v), "row"])
        change = "DELETE FROM folkmind.records"
        if place != "row":
            bit = self.chance.randrange(8 * len(cells[COLUMNS.index(place)]))
            flipped = f"set_bit({place}, {bit}, 1 - get_bit({place}, {bit}))"
            change = f"UPDATE folkmind.records SET {place} = {flipped}"
        import psycopg

        try:
            run_sql(database, f"{change} WHERE ctid = '{row}'")
        except psycopg.errors.UniqueViolation:
            return self.in_rows(world, database)
        return self.judge(world, place)


def flip(folder, count, seed, database=""):
    if database:
        with Sidecar(folder / "data", f"--database={database}") as sidecar:
            flips = Flips(sidecar, seed)
            with sidecar.connect() as world:
                fill(world)
                world.save_slot("clean")
                for _ in range(count):
                    flips.in_rows(world, database)
        return flips.outcomes
    with Sidecar(folder / "made") as sidecar:
        for name in ("open", "closed"):
            with sidecar.connect(name) as world:
                fill(world)
                if name == "closed":
                    play_on(world)
        sidecar.stop()
    for name in ("open", "closed"):
        shutil.copytree(SqliteStorage(sidecar.data).folder(name).path.parent, folder / name)
    with Sidecar(folder / "data", "--idle-seconds=2") as sidecar:
        flips = Flips(sidecar, seed)
        for number in range(count):
            flips.in_files(number, folder)
        assert "Unexpected failure" not in sidecar.log()
    return flips.outcomes


if __name__ == "__main__":
    numbers = [int(argument) for argument in sys.argv[1:] if argument != "--postgres"]
    count, seed = [*numbers, *(1000, 1)[len(numbers) :]]
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        database = ""
        if "--postgres" in sys.argv:
            database = stack.enter_context(Postgres(durable=False)).new_database()
        for (place, outcome), times in sorted(flip(Path(folder), count, seed, database).items()):
            print(f"{place}: {outcome} {times}")
        print("No flip reached a slot or an export.")
