"""A scripted small model, which answers all the questions that follow one reply."""

import json
import re
from dataclasses import dataclass, field

_FIRST_FIELD = re.compile(r'"required": \["(\w+)"')


@dataclass
class Decides:
    """`facts` gives each fact's subject. `old_values` and `old_subjects` are for other notes.

    The model finds the notes of `outdates` untrue. It finds those of `outdates_plainly` untrue only
    if it is shown a fact in place of the player's words.
    """

    gist: str
    facts: dict = field(default_factory=dict)
    values: dict = field(default_factory=dict)
    outdates: tuple = ()
    outdates_plainly: tuple = ()
    old_values: dict = field(default_factory=dict)
    old_subjects: dict = field(default_factory=dict)
    secrecy: str = "crime"
    before: str = "unknown"
    days: int | None = None
    label: str = "human"
    promises: tuple = ()

    def answer(self, body):
        """None if the request is not one of a decision."""
        asked, request = body["messages"][-1]["content"], json.dumps(body).replace('\\"', '"')
        match (wanted := _FIRST_FIELD.search(request)) and wanted[1]:
            case "answer" if asked.endswith("Still true?"):
                is_plain = any(fact in asked for fact in self.facts)
                untrue = (*self.outdates, *(self.outdates_plainly if is_plain else ()))
                found = "no" if any(f'"{old}"' in asked for old in untrue) else "unrelated"
            case "answer" if asked.endswith("What of the promise?"):
                found = "kept" if any(f'"{old}"' in asked for old in self.outdates) else "not yet"
            case "answer" if asked.endswith("Which is it?"):
                found = self.secrecy
            case "answer":
                found = self.gist
            case "facts":
                told = {old: about for old, about in self.old_subjects.items() if old in asked}
                told = told or self.facts
                return json.dumps({"facts": list(told), "about": list(told.values())})
            case "value":
                is_old = self.old_values and not any(fact in asked for fact in self.facts)
                values = self.old_values if is_old else self.values
                subject = re.search(r"player's (\w+)", asked.splitlines()[-1])[1]
                found = values.get("partner" if subject == "lover" else subject, "none")
            case "before" | "days" | "label" | "promises" as name:
                found = getattr(self, name)
            case _:
                return None
        return json.dumps({wanted[1]: found})


def notes_that(fact, about="hobby", value="none", gist="fact", **more):
    return Decides(gist, {fact: about}, {about: value}, **more)


def replaces(old, new, about="hobby", value="none", gist="change"):
    return notes_that(new, about, value, gist, outdates=[old], before=old)


def called(name):
    return notes_that(f"Is called {name}.", "name", name)


def questions(model):
    return [body["messages"][-1]["content"] for body in model.requests if "response_format" in body]
