from tests.sidecars import DAY, WEEK

THEFT = {"id": "theft", "content": "Wren stole the bell", "participants": ["Wren"]}


def prompts(world, agent, **context):
    return (
        world.build_prompt(agent, context)["text"],
        world.format_memories_for_prompt(agent, context),
    )


def test_prompts_tell_seen_from_heard(game):
    game.record_event(THEFT, ["Tom"])
    game.tell("Tom", "Ann", "theft")
    for text in prompts(game, "Tom"):
        assert "Wren stole the bell" in text
        assert "told" not in text
    for text in prompts(game, "Ann"):
        assert "Tom told you that Wren stole the bell" in text


def test_consolidated_hearsay_stays_hearsay_and_is_not_put_in_the_wrong_mouth(game):
    game.record_event(THEFT, ["Tom"])
    game.tell("Tom", "Ann", "theft")
    game.tell_lie("Eve", "Ann", {"content": "The well is poisoned"})
    game.advance_time(2 * WEEK)
    game.consolidate_old_memories("Ann")
    text = game.build_prompt("Ann")["text"]
    (line,) = [line for line in text.splitlines() if "poisoned" in line]
    assert "You were told" in line
    assert "Tom" not in line


def test_prompts_show_feelings_only_toward_those_present_among_200_acquaintances(game):
    names = [f"Villager{number:03}" for number in range(200)]
    for name in names:
        game.adjust_feeling("Ann", name, "fear", 60, "A threat")
    present = [names[7], names[150]]
    text = game.build_prompt("Ann", {"other_agent": present[0], "present": present})["text"]
    assert [name for name in names if name in text] == present
    for name in present:
        assert f"fear toward {name}" in text
    assert "fear" not in game.build_prompt("Ann")["text"]


def test_prompts_show_a_feeling_as_it_has_faded(game):
    game.define_feeling_axes({"anger": {"half_life_hours": 24}})
    game.adjust_feeling("Ann", "Wren", "anger", 80)
    game.advance_time(DAY)
    text = game.build_prompt("Ann", {"present": ["Wren"]})["text"]
    assert "40" in next(line for line in text.splitlines() if "anger" in line)


def test_the_rumour_behind_a_feeling_is_not_stated_as_a_fact(game):
    game.tell_lie("Tom", "Ann", {"content": "The bell was stolen"}, "Wren", {"trust": -80})
    for number in range(20):
        game.add_memory("Ann", {"content": f"Chore {number}"})
    text = game.build_prompt("Ann", {"other_agent": "Wren"})["text"]
    (line,) = [line for line in text.splitlines() if "bell" in line]
    assert "Tom told you that The bell was stolen" in line
