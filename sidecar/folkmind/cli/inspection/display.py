"""Lays reports out for a terminal. Every value goes through `_plain`, so none acts as markup."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from folkmind.cli.inspection.reports import Report
from folkmind.cli.terminal import printable

_AGE_UNITS = {"y": 31_557_600, "d": 86_400, "h": 3600, "min": 60}
_MOST_REASONS = 3
_MOST_BELIEFS = 20
_STATUS_STYLES = {"held": "green", "doubted": "yellow", "outdated": "dim", "refuted": "red"}
_ORIGINS = {"witnessed": "saw it", "authored": "given by the game", "lore": "group lore"}


def show(report: Report) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    clock = f"game time {report['time']:.0f}" if report["clock"] == "game" else "wall clock"
    heading = f'World "{report["world"]}", {clock}, in {report["source"]}'
    console.print(_plain(heading, "dim"), soft_wrap=True)
    for key, lay_out in _SECTIONS.items():
        for part in lay_out(report) if key in report else ():
            console.print()
            console.print(part, soft_wrap=isinstance(part, Text))


def _characters(report: Report) -> Iterator[RenderableType]:
    rows = [(each["name"], each["active"], each["total"]) for each in report["characters"]]
    yield _table("Characters", ["Name", "Active memories", "All memories"], rows)
    pairs = [(each["agent1"], each["agent2"], each["score"]) for each in report["relationships"]]
    yield _table("Relationships", ["Between", "And", "Score"], pairs)


def _memories(report: Report) -> Iterator[RenderableType]:
    rows = [
        (
            _age(each["timestamp"], report),
            each["content"],
            f"{each['importance']:.2f}",
            _notes(each),
        )
        for each in report["memories"]
    ]
    title = f"{report['character']}'s memories, the last added first"
    title += f" ({len(rows)} of {report['total']})"
    yield _table(title, ["When", "Memory", "Importance", "Notes"], rows)
    if report["cursor"]:
        yield _plain(f"For older ones, add --cursor {report['cursor']}", "dim")


def _beliefs(report: Report) -> Iterator[RenderableType]:
    beliefs, name = report["beliefs"], report["character"]
    title = f"{name}'s beliefs"
    if report.get("in_mind_of"):
        title = f"What {name} thinks that {report['in_mind_of']} believes"
    if report.get("about"):
        title += f" about {report['about']}"
    if "memories" in report:
        rows = [
            (_fact(each), each["status"], f"{each['confidence']:.2f}", each["source"])
            for each in beliefs[:_MOST_BELIEFS]
        ]
        title += f" ({len(rows)} of {len(beliefs)})" if rows else ""
        yield _table(title, ["Belief", "Status", "Confidence", "From"], rows)
        if rows:
            yield _plain("For all of them, with the evidence, add --beliefs", "dim")
    else:
        yield _plain(title if beliefs else f"{title}: none", "bold")
        yield from (_belief_with_evidence(each, report) for each in beliefs)
    promises = [each for each in beliefs if each["due"] is not None and each["status"] == "held"]
    if promises:
        due = [(_fact(each), _age(each["due"], report)) for each in promises]
        yield _table("Open promises", ["Promise", "Due"], due)


def _belief_with_evidence(belief: Report, report: Report) -> RenderableType:
    heading = Text.assemble(
        _plain(_fact(belief), "bold"),
        "  ",
        _plain(belief["status"], _STATUS_STYLES[belief["status"]]),
        f", confidence {belief['confidence']:.2f}",
    )
    grid = Table.grid(Column(min_width=11), Column(overflow="fold"), padding=(0, 2))
    for piece in belief["evidence"]:
        memory, notes = piece["memory"], []
        if memory:
            notes += ["refuted"] * memory["refuted"]
            notes += [f"from {memory['source']}" if memory["source"] else "first-hand"]
            notes += [f"confidence {memory['confidence']:.2f}", _age(memory["timestamp"], report)]
        text = memory["content"] if memory else f"What {report['character']} said"
        grid.add_row(piece["side"], _plain(text))
        for line in filter(None, (", ".join(notes), _chain(piece["chain"]))):
            grid.add_row("", _plain(line, "dim"))
    return Group(heading, Padding(grid, (0, 0, 0, 2), expand=False))


def _fact(belief: Report) -> str:
    value = belief["value"]
    words = str(value).lower() if isinstance(value, bool) else value
    return f"{belief['subject']} / {belief['attribute']}: {'not ' * belief['negated']}{words}"


def _chain(trace: list[Report]) -> str:
    if not trace:
        return ""
    origin, *hearers = reversed(trace)
    how = _ORIGINS.get(origin["how"], origin["how"])
    if not hearers and origin["how"] != "lied":
        return str(how)
    return " > ".join([f"{origin['agent']} ({how})", *(step["agent"] for step in hearers)])


def _ties(report: Report) -> Iterator[RenderableType]:
    rows = []
    for tie in report["ties"]:
        axes = [f"{axis} {value:.0f}" for axis, value in tie["axes"].items() if round(value)]
        reasons = [
            f"{each['remaining']:+.0f} {each['axis']}  {each['reason']}"
            for each in tie["reasons"][:_MOST_REASONS]
        ]
        rows.append((tie["other"], tie["score"], "\n".join(axes), "\n".join(reasons)))
    yield _table("Relationships and feelings", ["Toward", "Score", "Feelings", "Why"], rows)


def _blocks(report: Report) -> Iterator[RenderableType]:
    rows = [
        (each["label"], each["value"], f"{len(each['value'])}/{each['limit']}")
        for each in report["blocks"]
    ]
    yield _table("Blocks", ["Label", "Text", "Size"], rows)


def _results(report: Report) -> Iterator[RenderableType]:
    rows = []
    for result in report["results"]:
        steps = []
        for part, value in result["parts"].items():
            steps.append(f"+ {value:.3f} {part}")
            terms = result["terms"].items() if part == "words" else ()
            steps += [f'    {share:.3f} "{term}"' for term, share in terms]
        steps += [f"× {value:.3f} {factor}" for factor, value in result["factors"].items()]
        memory = result["memory"]
        score = f"{result['score']:.3f}"
        text = memory["content"] + "\n(refuted)" * memory["refuted"]
        rows.append((score, text, _age(memory["timestamp"], report), "\n".join(steps)))
    yield _table("Matches", ["Score", "Memory", "When", "Parts, times factors"], rows)


def _prompt(report: Report) -> Iterator[RenderableType]:
    prompt = report["prompt"]
    yield _plain(prompt["text"])
    manner = "counted" if prompt["exact"] else "estimated"
    lines = [f"{prompt['tokens']} of {prompt['budget']} tokens, {manner}"]
    for key, title in (("included", "Included"), ("cut", "Cut or shortened")):
        if counts := Counter(item["section"] for item in prompt[key]):
            lines.append(f"{title}: {', '.join(f'{name} {n}' for name, n in counts.items())}")
    yield _plain("\n".join(lines), "bold")


_SECTIONS = {
    "characters": _characters,
    "memories": _memories,
    "beliefs": _beliefs,
    "ties": _ties,
    "blocks": _blocks,
    "results": _results,
    "prompt": _prompt,
}


def _table(title: str, headers: list[str], rows: Sequence[Iterable[object]]) -> RenderableType:
    if not rows:
        return _plain(f"{title}: none", "bold")
    table = Table(
        *(Column(header, overflow="fold") for header in headers),
        title=_plain(title, "bold"),
        title_justify="left",
        min_width=len(title),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )
    for row in rows:
        table.add_row(*map(_plain, row))
    return table


def _plain(value: object, style: str = "") -> Text:
    return Text(printable(str(value)), style)


def _age(timestamp: float, report: Report) -> str:
    seconds = report["time"] - timestamp
    for unit, length in _AGE_UNITS.items():
        if abs(seconds) >= length:
            amount = f"{abs(seconds) // length:.0f} {unit}"
            return f"{amount} ago" if seconds > 0 else f"in {amount}"
    return "just now"


def _notes(memory: Report) -> str:
    notes = {
        "refuted": memory["refuted"],
        f"actor {memory['actor']}": memory["actor"],
        f"from {memory['source']}": memory["source"],
        "secret": memory["secret"],
        "pinned": memory["pinned"],
        "summary": memory["category"] == "summary",
        "consolidated": not memory["active"],
    }
    return ", ".join(note for note, holds in notes.items() if holds)
