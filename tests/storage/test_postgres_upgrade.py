"""Sidecars of the first release and of today on one database, as during a rolling upgrade."""

import os

import pytest

from tests.postgres import run_sql
from tests.release.releases import unpack
from tests.sidecars import Sidecar, contents, everything, refused, run_command


def test_old_and_new_sidecars_serve_side_by_side(tmp_path, database):
    code = unpack("0.1.0", tmp_path / "code")
    released = {"PYTHONPATH": os.pathsep.join([str(code / "sidecar"), str(code / "protocol")])}
    option = f"--database={database}"
    with Sidecar(tmp_path / "old", option, env=released) as old, old.connect() as world:
        world.add_memory("Mara", {"content": "before"})
        world.save_slot("before")
        with Sidecar(tmp_path / "new", option) as new:
            with new.connect("upgraded") as other:
                other.add_memory("Tom", {"content": "new"})
            # The old one goes on with its own world, also after a restart.
            old.restart()
            world.add_memory("Mara", {"content": "meanwhile"})
            world.save_slot("meanwhile")
            world.load_slot("meanwhile")
            formats = "SELECT format FROM folkmind.worlds ORDER BY name"
            assert run_sql(database, formats) == [(1,), (2,)]
            # It sends clients of a world that it cannot read on to the new one.
            with old.connect("upgraded") as other:
                assert contents(other.get_memories("Tom")) == ["new"]
            old.stop()
            with new.connect() as moved:
                assert contents(everything(moved, "Mara")) == ["before", "meanwhile"]
                moved.save_slot("after")
                assert [s["name"] for s in moved.list_slots()] == ["after", "meanwhile", "before"]
                moved.load_slot("before")
                assert contents(everything(moved, "Mara")) == ["before"]
            new.stop()
        with refused("newer_format", "format 2"):
            old.start().connect()
    assert run_command("check", "--database", database).returncode == 0


def test_a_short_transaction_timeout_of_the_role_does_not_apply(tmp_path, database):
    if not run_sql(database, "SELECT FROM pg_settings WHERE name = 'transaction_timeout'"):
        pytest.skip("needs PostgreSQL 17 or later in FOLKMIND_TEST_POSTGRES")
    name = database.rpartition("/")[2]
    run_sql(database, f"ALTER ROLE folkmind IN DATABASE {name} SET transaction_timeout = 100")
    option = f"--database={database}"
    with Sidecar(tmp_path, option) as sidecar, sidecar.connect(timeout=20) as world:
        world.add_memory("Mara", {"content": "saved"})
        world.save_slot("s")
        run_sql(
            f"{database}?options=-ctransaction_timeout%3D0",
            """CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_sleep(0.2); RETURN NULL; END';
            CREATE TRIGGER slow AFTER DELETE ON folkmind.records EXECUTE FUNCTION slow()""",
        )
        world.load_slot("s")
        assert contents(world.get_memories("Mara")) == ["saved"]
        assert "Lost the world" not in sidecar.log()
