"""What a world makes of cards, cast sheets and lorebooks, from Python and from GDScript."""

from tests.importing.making import card, entry, ods, picture, xlsx
from tests.importing.reading import as_bytes
from tests.importing.test_backstories import table
from tests.sidecars import refused

FILES = {
    "Mara.png": picture(
        ccv3=card(3, description="{{char}} owes {{user}}.", extensions={"world": "Inn"})
    ),
    "Inn.json": as_bytes({"entries": [entry("The cellar floods in spring.", "basement")]}),
    "cast.xlsx": xlsx({"Cast": [["name", "bio"], ["Tom", "Tom is the miller."]]}),
    "act 1.ods": ods({"A": [["agent", "content"], ["Tom", "The bridge fell"]]}),
}


def counts(report):
    return [report[key] for key in ("personas", "memories", "lore", "already_present")]


def contents(world, agent):
    return {memory.content for memory in world.get_memories(agent)}


def persona(world, agent):
    return world.get_blocks(agent)[0]


def test_a_game_imports_every_kind_of_file_once(project):
    (project.folder / "cast").mkdir()
    for name, body in FILES.items():
        (project.folder / "cast" / name).write_bytes(body)
    run = project.run("importing.gd", "import_a_folder_twice")
    assert [counts(run["first"]), counts(run["second"])] == [[2, 3, 1, 0], [0, 0, 0, 6]]
    assert "Mara owes Wren." in run["prompt"]
    assert "The cellar floods in spring." in run["prompt"]


def test_importing_twice_changes_nothing_and_a_new_game_has_it_all(game):
    game.import_files(FILES)
    before, known = game.export_world(), contents(game, "Mara")
    game.import_files(FILES)
    assert game.export_world() == before
    game.new_game()
    assert (
        contents(game, "Mara") == known == {"Mara owes the player.", "The cellar floods in spring."}
    )
    assert persona(game, "Tom")["value"] == "Tom is the miller."
    assert game.search_memories("Mara", "basement")[0].category == "lore"


def test_an_edited_file_replaces_its_old_text_and_nothing_else(game):
    game.define_memories("Mara", [{"content": "Defined by the game"}])
    game.define_group("Inn", [{"content": "Lore of the game"}], ["Eve"])
    game.define_block("Mara", "persona", "Old", {"read_only": True})
    game.import_files(FILES)
    game.add_memory("Mara", {"content": "Played"})
    book = {"entries": [entry("The cellar is dry.", "cellar")]}
    edited = {"a.json": card(description="Rich. " * 500), "Inn.json": book}
    game.import_files({name: as_bytes(body) for name, body in edited.items()})
    lore = {"Lore of the game", "The cellar is dry."}
    assert contents(game, "Eve") == lore
    others = {text for text in contents(game, "Mara") if not text.startswith("Rich.")}
    assert others == {"Defined by the game", "Played", *lore}
    block = persona(game, "Mara")
    assert (block["value"].count("Rich."), block["read_only"]) == (500, True)


def test_a_persona_that_play_has_changed_stays(game):
    game.import_files(FILES)
    game.set_block("Tom", "persona", "Tom lost the mill.")
    game.import_files({"a.csv": b"name,bio\nTom,Tom is a baker.\n"})
    assert persona(game, "Tom")["value"] == "Tom lost the mill."


def test_lore_reaches_members_that_are_not_loaded(sidecar):
    with sidecar.connect() as world:
        world.add_memory("Eve", {"content": "Played"})
        world.join_group("Eve", "Inn")
    sidecar.restart()
    with sidecar.connect() as world:
        assert counts(world.import_files(FILES)) == [2, 3, 1, 0]
        assert contents(world, "Eve") == {"Played", "The cellar floods in spring."}


def test_too_many_copies_of_lore_change_nothing(game):
    game.define_group("Inn", [], [f"Guest {number}" for number in range(400)])
    book = as_bytes({"entries": [entry(f"Rule {number}", "a") for number in range(300)]})
    before = game.export_world()
    with refused("too_large"):
        game.import_files(FILES | {"Inn.json": book})
    assert game.export_world() == before


def test_each_of_a_large_cast_gets_a_prompt_with_its_persona_and_the_passage_asked_for(game):
    pages = "\n".join(f"In year {year} the harvest came late. " * 9 for year in range(20))
    names = [f"Villager {number}" if number % 25 else "" for number in range(600)]
    rows = [
        ["/wiki", f"{name} farms.\n{pages if at % 10 == 1 else ''}\n{name} buried a flute.", name]
        for at, name in enumerate(names)
    ]
    report = game.import_files({"cast.csv": table([["url", "bio", "name"], *rows]).encode()})
    assert (report["personas"], len(report["warnings"])) == (576, 2)
    assert game.list_agents() == sorted(filter(None, names))
    for name in filter(None, names):
        text = game.build_prompt(name, {"query": "Where is the flute?"}, 600)["text"]
        assert (text.count(f"{name} farms."), text.count(f"{name} buried a flute.")) == (1, 1)
