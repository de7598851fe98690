"""Seeded calls to every feature. Many would show if they applied twice, and some are refused."""

from itertools import count

from tests.sidecars import DAY, HOUR

AGENTS = ("Mara", "Tom", "Wren", "Odo", "李明")
SLOTS = ("a", "b", "c")
_WORDS = ("lantern", "mill", "wolf", "bread", "river", "barn", "harvest", "bell")
_ATTRIBUTES = {
    "place": {"half_life_hours": 500},
    "culprit": {"kind": "fixed"},
    "owns": {"kind": "many"},
}
# So little RAM that every character leaves it as soon as it may.
EVICTING = {"ram_megabytes": 0.001}
START = [
    ("set_time", 0),
    ("configure_world", {"memory_limit": 12}),
    # When a character reflects depends on timing, so two sidecars could differ in it.
    ("configure_conversation", {"reflect_after": 0}),
    ("define_attributes", _ATTRIBUTES),
    *(("save_slot", name) for name in SLOTS),
]


class RandomPlay:
    def __init__(self, chance):
        self._chance = chance
        self._numbers = count(1)

    def calls(self, number):
        """Each is an operation's name, and its arguments."""
        return [self._chance.choice(self.choices()) for _ in range(number)]

    def choices(self):
        chance, number = self._chance, next(self._numbers)
        one, other, third = chance.sample(AGENTS, 3)
        text = f"{' '.join(chance.choices(_WORDS, k=3))} {number}"
        fact = {
            "subject": chance.choice(["key", "theft"]),
            "attribute": chance.choice(list(_ATTRIBUTES)),
            "value": chance.choice(AGENTS),
            "due": chance.choice([None, None, number * HOUR]),
        }
        plain = {"content": text, "importance": chance.choice([0.2, 0.5, 0.9])}
        story = plain | {"id": f"story {number // 8}", "content": f"story {number // 8}"}
        claim = story | {"facts": [fact], "secret": chance.random() < 0.1}
        known = f"story {max(0, number // 8 - chance.randrange(4))}"
        change = chance.randint(-20, 20)
        state = {"world": {"threat_level": number % 7}, "npc_locations": [{"id": one, "morale": 5}]}
        frequent = [
            ("add_memory", one, plain),
            ("add_memories", one, [plain, plain | {"facts": [fact]}]),
            ("record_event", claim, [one, other], third, {"trust": change}),
            ("tell", one, other, known),
            ("tell_lie", one, other, claim, third, {"trust": -10}),
            ("gossip", one, other, 2),
            ("adjust_feeling", one, other, "trust", change),
            ("advance_time", chance.choice([HOUR, 3 * DAY])),
        ]
        return [
            *frequent * 4,
            ("gossip_many", [[one, other], [other, third]], 2),
            ("record_dialogue", one, other, text, "Is that so?"),
            ("refute", one, known),
            ("forgive", one, known),
            ("update_memory", one, known, {"confidence": chance.choice([0.3, 0.8])}),
            ("forget_memory", one, known),
            ("consolidate_old_memories", one),
            ("update_relationship", one, other, change),
            ("record_relationship_event", one, other, 12, 62),
            ("define_memories", one, [{"id": "past", "content": text}]),
            ("define_group", "guild", [{"id": "lore", "content": text}], [one]),
            chance.choice([("join_group", one, "guild"), ("leave_group", one, "guild")]),
            ("define_block", one, "news", text, {"shared": True}),
            *[("set_block", one, chance.choice(["news", "mood"]), text)] * 2,
            ("call_tool", one, "core_memory_append", {"label": "human", "text_to_append": text}),
            chance.choice([("undo_block_edit", one, "mood"), ("delete_block", one, "mood")]),
            ("record_turn", number, state, {"flags_added": [text]}),
            ("import_files", {"past.csv": f"agent,content\n{one},{text}".encode()}),
            ("add_temporary_agent", f"guest {number % 3}", [plain]),
            chance.choice(
                [
                    ("forget_agent", one),
                    ("rename_agent", one, other),
                    ("rename_agent", one, f"once {one}"),
                    ("forget_temporary_agents", ["guest 0"]),
                    ("compact_archive", 10_000),
                    ("archive_from_dict", {}),
                    ("set_time", number * HOUR),
                    ("flush",),
                ]
            ),
            chance.choice(
                [
                    ("configure_world", {"memory_limit": chance.randint(8, 16)}),
                    ("configure_archive", {"summary_interval": chance.randint(2, 5)}),
                    ("configure_blocks", {"eagerness": chance.choice(["low", "high"])}),
                    ("configure_gossip", {"secret_trust": change}),
                    ("configure_prompts", {"templates": {"recent_heading": text}}),
                    ("define_feeling_axes", {"trust": {"half_life_hours": 100 + change}}),
                    ("set_token_limit", one, 10**9 + number),
                    ("reset_token_use", one),
                    ("cancel_turn", "none"),
                    ("withdraw_definition", "memories", one),
                    ("define_actions", {"wave": {"description": text}}),
                ]
            ),
        ]
