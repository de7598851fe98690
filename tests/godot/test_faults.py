import sys
import time

import psutil
import pytest

import folkmind
from folkmind_protocol import limits
from tests.sidecars import has_ended, wait_until


def test_a_killed_sidecar_is_restarted_and_writes_apply_once_and_in_order(project):
    run = project.start("faults.gd", "write_through_kills")
    for kill, delay in enumerate([0, 0.01, 0.5]):
        run.wait_for(f"kill {kill}")
        time.sleep(delay)
        run.sidecar().kill()
        run.resume()
        assert run.wait_for(f"flushed {kill}")
    run.finish()
    assert run["order"] == [str(index) for index in range(300)]
    assert run["score"] == 80
    assert run["failures"] == []


@pytest.mark.parametrize(("loader", "score"), [(None, 54), ("game", 51), ("other", 50)])
def test_a_committed_write_whose_answer_was_lost_is_not_applied_again(
    project, own_sidecar, loader, score
):
    run = project.start("faults.gd", "write_and_miss_the_answers", own_load=loader == "game")
    run.wait_for("connected")
    process = psutil.Process(own_sidecar.process.pid)
    process.suspend()
    run.resume()
    assert run.wait_for("unanswered") == (3 if loader == "game" else 1)
    process.resume()
    with own_sidecar.connect() as world:
        applied = 51 if loader == "game" else 54
        wait_until(lambda: world.get_relationship_score("Mara", "Wren") == applied)
        world.flush()
        if loader == "other":
            world.load_slot("start")
    # Godot discards answers that it finds together with the end of their connection.
    own_sidecar.restart()
    run.resume()
    run.finish()
    assert (run["flushed"], run["score"], run["failures"]) == (True, score, [])


def test_a_read_that_timed_out_does_not_spoil_the_next(project):
    project.settings["folkmind/deadlines/read_ms"] = 2000
    run = project.start("faults.gd", "read_across_a_stall")
    run.wait_for("ready")
    run.sidecar().suspend()
    run.resume()
    run.wait_for("timed out")
    run.sidecar().resume()
    run.resume()
    run.finish()
    assert run["first"] == [[], "timeout"]
    assert run["second"] == [["a boat"], ""]


def test_reads_fail_at_once_while_the_sidecar_is_frozen_and_then_recover(project):
    project.settings |= {"folkmind/deadlines/read_ms": 250, "folkmind/deadlines/bulk_ms": 4000}
    run = project.start("faults.gd", "read_while_frozen")
    run.wait_for("ready")
    sidecar = run.sidecar()
    sidecar.suspend()
    run.resume()
    run.wait_for("frozen")
    assert run["save"] == [False, "outcome_unknown"]
    assert run["first"] == [50, "timeout"]
    assert run["later"] == [["unavailable"], False]
    sidecar.resume()
    run.resume()
    run.wait_for("done")
    assert run["recovered"] == 52
    assert run.sidecar() == sidecar
    run.resume()
    run.finish()


def test_a_killed_game_leaves_no_sidecar_behind(project):
    run = project.start("faults.gd", "hang_with_a_later_child", python=sys.executable)
    run.wait_for("ready")
    sidecar = run.sidecar()
    run.resume()
    later_child = psutil.Process(run.wait_for("child"))
    try:
        run.process.kill()
        wait_until(lambda: has_ended(sidecar), seconds=2)
    finally:
        later_child.kill()


@pytest.mark.parametrize(("count", "limit_mb"), [(5000, None), (1000, 1)])
def test_quitting_straight_after_a_burst_stores_all_of_it(project, count, limit_mb):
    if limit_mb:
        project.settings["folkmind/queue/limit_mb"] = limit_mb
    run = project.run("faults.gd", "write_a_burst", count=count, connect_first=not limit_mb)
    assert run["refused"] == 0
    assert "WARNING" not in run.output
    with folkmind.launch(project.data) as world:
        assert sum(map(world.count_memories, world.list_agents())) == count


def test_a_paused_tree_and_a_blocked_main_thread_carry_on(project):
    project.settings |= {"folkmind/deadlines/read_ms": 2500, "folkmind/deadlines/write_ms": 2500}
    run = project.start("faults.gd", "pause_and_block")
    run.wait_for("blocked")
    time.sleep(3)
    run.resume()
    run.finish()
    assert run["paused"] == "while paused"
    assert run["counts"] == [2, 2]


def test_a_long_load_during_the_handshake_does_not_fail_the_first_read(project, own_sidecar):
    run = project.start("faults.gd", "block_during_the_handshake")
    run.wait_for("blocked")
    time.sleep(limits.HANDSHAKE_SECONDS + 1)
    run.resume()
    assert run.finish()["read"] == [True, ""]


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux's prlimit")
def test_writes_stay_queued_while_the_disk_fails_and_are_stored_afterwards(project):
    run = project.start("faults.gd", "write_to_a_failing_disk")
    run.wait_for("ready")
    soft, hard = run.sidecar().rlimit(psutil.RLIMIT_FSIZE)
    run.sidecar().rlimit(psutil.RLIMIT_FSIZE, (0, hard))
    run.resume()
    run.wait_for("failing")
    assert run["save"] == run["flush"] == [False, "storage_failed"]
    assert run["queued"] == 50
    assert run["read"] == [1, ""]
    run.sidecar().rlimit(psutil.RLIMIT_FSIZE, (soft, hard))
    run.resume()
    run.finish()
    assert run["order"] == [str(index) for index in range(50)]
    assert (run["score"], run["slots"]) == (53, [])
    reported = [(failure["operation"], "queued" in failure) for failure in run["failures"]]
    assert reported == [("add_memory", True), ("save_slot", False), ("flush", False)]
