"""States as games other than the default one shape them."""


def test_a_lone_character_without_a_name_is_named_by_its_path(game):
    game.configure_archive(
        {"character_paths": ["state.hero"], "character_fields": ["stats.hp", "position"]}
    )
    game.record_turn(1, {"hero": {"stats": {"hp": 7}, "position": [1, 2], "plan": "flee"}})
    game.record_turn(2, {"hero": {"x": 3, "y": 4}})
    assert game.get_context_adaptive(2) == "=== NPC STATUS ===\n• hero: Pos:(3,4)"


def test_a_lone_boolean_is_a_flag_named_by_its_path(game):
    game.configure_archive({"flag_paths": ["delta.dragon_slain"]})
    game.record_turn(1, {}, {"dragon_slain": False})
    game.record_turn(2, {}, {"dragon_slain": True})
    assert game.get_context_adaptive(2) == "=== MAJOR EVENTS ===\n• dragon_slain (turn 2)"


def test_an_event_with_an_empty_text_is_told_by_its_description(game):
    game.record_turn(1, {}, {"recent_events": [{"text": "", "description": "The dam broke"}]})
    assert "• The dam broke (turn 1)" in game.get_context_adaptive(1)


def test_an_empty_frame_around_injected_history_leaves_no_blank_lines(game):
    game.configure_prompts({"templates": {"history_heading": "", "history_ending": ""}})
    game.record_turn(10, {}, {"recent_events": ["Rain"]})
    injected = game.inject_archive_to_prompt(10, "Narrate.")
    assert injected == "Narrate.\n\n=== MAJOR EVENTS ===\n• Rain (turn 10)"
