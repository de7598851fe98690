import folkmind


def test_async_twins_resolve_with_results_and_failures(project):
    run = project.run("calls.gd", "await_twins")
    assert run["queued after the commit"] == 0
    assert run["found"]
    assert run["forgot"] is True
    assert run["forgot again"] == [False, "not_found"]
    assert run["unsendable"] == ["", "invalid_argument"]
    assert run["missing"] == [None, ""]
    assert run["signal"] == "connected after the call"


def test_each_mistake_is_named_and_fails_alone(project):
    run = project.run("calls.gd", "make_mistakes")
    causes = ["did you mean 'importance'", "'high'", "tags[1]", "nan", "content is required"]
    for failure, id_, cause in zip(run["failures"][:5], run["ids"], causes, strict=True):
        assert (failure["operation"], failure["id"]) == ("add_memory", id_)
        assert cause in failure["message"]
    assert run["unsendable"][0] == ""
    assert "memory.metadata.who is of type Node" in run["unsendable"][1]["message"]
    assert run["huge"] == [[], "too_large"]
    assert run["bad read"] == [[], "invalid_argument"]
    assert run["stored"] == [["good"], {}]
    later = [failure["operation"] for failure in run["failures"][5:]]
    assert later == ["add_memory", "add_memories", "get_memories"]
    assert "WARNING" not in run.output


def test_unheard_failures_are_warned_of_without_flooding(project):
    output = project.run("calls.gd", "repeat_a_mistake_unheard").output
    assert output.count("[not_found]") == 10


def test_a_queued_write_keeps_what_was_passed_at_the_call(project):
    run = project.run("calls.gd", "change_what_was_passed")
    assert run["stored"] == ["as given", "entry as given", "from another class"]
    assert run["untouched"] == ["content", "metadata"]
    assert run["metadata"] == {"at": [1, 2]}
    assert run["timestamp"] == 0
    assert run["unset"] is False


def test_entries_defined_at_every_start_are_stored_once(project):
    for _ in range(2):
        run = project.run("calls.gd", "define_a_backstory")
        assert (run["count"], run["birth"]) == (2, "Born at the mill")


def test_writes_reach_the_world_that_was_in_use_at_the_call(project):
    project.settings["folkmind/world/name"] = "first"
    run = project.run("calls.gd", "switch_worlds")
    assert (run["first"], run["second"]) == (["first world"], ["second world"])
    with folkmind.launch(project.data, world="second") as world:
        assert world.count_memories("Mara") == 2


def test_project_settings_apply_without_undoing_the_games_own(project):
    def limit_and_language(**given):
        settings = project.run("calls.gd", "read_settings", **given)["settings"]
        return settings["memory_limit"], settings["language"]

    project.settings["folkmind/world/memory_limit"] = 200
    assert limit_and_language(configure={"language": "french"}) == (200, "french")
    del project.settings["folkmind/world/memory_limit"]
    assert limit_and_language() == (1000, "french")
    assert limit_and_language(configure={"memory_limit": 50}) == (50, "french")
    assert limit_and_language() == (50, "french")


def test_a_call_from_another_thread_is_refused(project):
    refusal = "add_memory works only on the main thread"
    run = project.run("calls.gd", "call_from_a_thread", expected_errors=[refusal])
    assert refusal in run.output
    assert (run["id"], run["count"]) == ("", 0)
