from tests.sidecars import WEEK, contents, refused


def test_a_score_starts_at_50_is_symmetric_and_survives_a_kill(sidecar):
    with sidecar.connect(events=["relationship_updated"]) as world:
        assert world.get_relationship_score("Mara", "Tom") == 50
        world.update_relationship("Tom", "Mara", 4)
        (event,) = world.take_events()
        assert vars(event) == {"agent1": "Tom", "agent2": "Mara", "score": 54}
        sidecar.restart()
        assert world.get_relationship_score("Mara", "Tom") == 54
        assert world.list_relationships() == [{"agent1": "Mara", "agent2": "Tom", "score": 54}]
        assert world.list_agents() == []


def test_pairs_with_underscores_are_distinct(world):
    world.update_relationship("a_b", "c", 20)
    assert world.get_relationship_score("a", "b_c") == 50


def test_both_remember_the_change_that_was_applied(world):
    world.update_relationship("Mara", "Tom", -40)
    world.update_relationship("Mara", "Tom", -40)
    world.update_relationship("Mara", "Tom", -40)
    assert world.get_relationship_score("Mara", "Tom") == 0
    memories = world.get_recent_memories("Tom")
    assert memories == world.get_recent_memories("Mara")
    assert contents(memories) == [
        "Relationship worsened by 10 points (now 0)",
        "Relationship worsened by 40 points (now 10)",
    ]
    assert [memory.importance for memory in memories] == [0.5, 1.0]
    assert (memories[0].category, memories[0].tags) == (
        "relationship",
        ("relationship", "worsened"),
    )


def test_an_event_can_be_recorded_without_moving_the_score(world):
    world.record_relationship_event("Mara", "Tom", 6, 56)
    assert contents(world.get_memories("Tom")) == ["Relationship improved by 6 points (now 56)"]
    assert world.get_relationship_score("Mara", "Tom") == 50


def test_statuses_change_at_their_thresholds(world):
    names = ["hostile", "unfriendly", "neutral", "acquaintance", "friend", "close friend"]
    for below, threshold, above in zip(
        names, [15, 30, 45, 60, 75, 90], [*names[1:], "best friend"], strict=True
    ):
        assert world.get_relationship_status(threshold - 1) == below
        assert world.get_relationship_status(threshold) == above


def test_history_counts_every_interaction_once_even_after_consolidation(game):
    game.add_memories(
        "Mara", [{"content": str(n), "timestamp": n, "participants": ["Tom"]} for n in range(30)]
    )
    game.advance_time(2 * WEEK)
    game.consolidate_old_memories("Mara")
    history = game.get_relationship_history("Mara", "Tom")
    assert contents(history.pop("recent_interactions")) == ["29", "28", "27", "26", "25"]
    assert history == {"current_score": 50, "status": "acquaintance", "interaction_count": 30}


def test_nobody_has_a_relationship_with_themselves(world):
    with refused("invalid_argument", "two characters"):
        world.update_relationship("Mara", "Mara", 10)
