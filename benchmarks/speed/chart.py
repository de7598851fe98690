"""The one chart: an add and a search, by the size of the character's memory."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from benchmarks.speed.calls import IN_ENGINE_SIZES, SIZES


def draw(results: dict[str, Any], file: Path) -> None:
    ms = results["ms"]
    in_engine = [ms[f"in-engine add {n}"] + ms[f"in-engine search {n}"] for n in IN_ENGINE_SIZES]
    lines = {
        "In-engine store": (in_engine, "#b5562b"),
        "Chroma, given ready vectors": (
            [ms[f"chroma add and search {n}"] for n in SIZES],
            "#8a6bb1",
        ),
        "SQLite FTS5, in process": ([ms[f"fts5 add and search {n}"] for n in SIZES], "#777777"),
        "Folkmind, from GDScript": ([ms[f"add and search {n}"] for n in SIZES], "#1b7f5c"),
        "WebSocket echo": ([ms["echo"]] * len(SIZES), "#aaaaaa"),
    }
    figure = Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, (values, colour) in lines.items():
        sizes = SIZES[: len(values)]
        axes.loglog(sizes, values, "--" if "echo" in name else "o-", color=colour)
        end = (sizes[-1], values[-1])
        axes.annotate(name, end, (8, -3), textcoords="offset points", color=colour)
    axes.set(title="Add one memory, then search", xlabel="Memories", ylabel="Milliseconds (median)")
    axes.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    figure.savefig(file, dpi=110)
