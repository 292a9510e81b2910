"""What a plan would do, as JSON for the page, the API and the command."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from corpus.names import clip_key, column_key
from corpus.signals.cells import numbers
from corpus.signals.channels import CHANNELS
from corpus.signals.library import flags_of
from corpus.signals.planning import KNOWN, NEW, REPLACES, Loaded, Piece, Plan
from corpus.signals.storing import described
from jobs.running import Progress
from projects import limits

MOST_ROWS, MOST_RECORDINGS, MOST_MESSAGES = 200, 20, 200
SKETCH_POINTS = 150


class Preview:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._outcomes: Counter[str] = Counter()
        self._clips: set[str] = set()
        self._rows: list[dict[str, Any]] = []
        self._recordings: list[dict[str, Any]] = []
        self._rates: dict[str, dict[str, None]] = {}
        self._odd_units: dict[str, str] = {}

    def changes(self, progress: Progress) -> Iterator[Piece]:
        """The pieces that are not stored yet. Run through them before asking for `as_data`."""
        for piece in self.plan.pieces(progress, self._saw):
            outcome, clip = self.plan.outcome(piece), self.plan.clips.get(clip_key(piece.clip))
            self._outcomes[outcome] += 1
            self._clips.add(clip_key(piece.clip))
            self._rows.append(
                {
                    "clip": clip.name if clip else piece.clip,
                    "new_clip": clip is None,
                    "channel": piece.trace.channel,
                    "title": CHANNELS[piece.trace.channel].title,
                    "outcome": outcome,
                    "rate": piece.trace.rate,
                    "seconds": piece.trace.duration,
                    "flags": flags_of(described(piece.trace), clip.duration if clip else None),
                    "source": piece.source,
                }
            )
            if outcome != KNOWN:
                yield piece

    def as_data(self) -> dict[str, Any]:
        plan = self.plan
        flagged_first = sorted(self._rows, key=lambda row: not row["flags"])
        return {
            "clips": len(self._clips),
            "new_clips": len(self._clips - plan.clips.keys()),
            "added": self._outcomes[NEW],
            "changed": self._outcomes[REPLACES],
            "unchanged": self._outcomes[KNOWN],
            "flagged": sum(bool(row["flags"]) for row in self._rows),
            "questions": plan.remarks.questions[:MOST_MESSAGES],
            "problem_count": len(plan.remarks.problems),
            "problems": plan.remarks.problems[:MOST_MESSAGES],
            "notes": [*self._odd_units.values(), *plan.remarks.notes][:MOST_MESSAGES],
            "columns": self._columns(),
            "recording_count": len(plan.recordings),
            "recordings": self._recordings,
            "rows": flagged_first[:MOST_ROWS],
        }

    def _saw(self, loaded: Loaded) -> None:
        for lane in loaded.lanes:
            said = f"{lane.trace.rate:,.6g} Hz, {lane.rate_from}"
            self._rates.setdefault(column_key(lane.label), {})[said] = None
            channel, level = CHANNELS[lane.trace.channel], np.nanmedian(lane.trace.values)
            if not channel.in_its_unit(level):
                self._odd_units[lane.label] = (
                    f"“{lane.label}” is about {level:,.4g} in {lane.file}, which does not look "
                    f"like {channel.unit}. Every clip should have it in the same unit."
                )
        if len(self._recordings) < MOST_RECORDINGS:
            timeline = loaded.timeline
            lanes = [
                {
                    "title": CHANNELS[lane.trace.channel].title,
                    "sketch": _sketch(
                        lane.trace.values,
                        (timeline.start_of(lane) - timeline.start)
                        / (timeline.end - timeline.start),
                        lane.trace.duration / (timeline.end - timeline.start),
                    ),
                }
                for lane in loaded.lanes
            ]
            ticks = np.linspace(timeline.start, timeline.end, 5).tolist()
            own = {"name": loaded.recording.name, "span": str(timeline)}
            self._recordings.append(own | {"lanes": lanes, "ticks": ticks})

    def _columns(self) -> list[dict[str, Any]]:
        found: dict[str, dict[str, Any]] = {}
        for layout in self.plan.layouts:
            for at, label in enumerate(layout.labels):
                if (key := column_key(label)) not in found:
                    cells = [row[at] for row in layout.head]
                    found[key] = {
                        "name": label,
                        "role": self.plan.options.role_of(label),
                        "file": layout.name,
                        "files": 0,
                        "first": [cell[:24] for cell in cells if cell][:3],
                        "sketch": _sketch_of_cells(cells),
                        "rates": list(self._rates.get(key, ()))[:3],
                    }
                found[key]["files"] += 1
        return list(found.values())[: limits.SIGNAL_COLUMNS]


def _sketch_of_cells(cells: list[str]) -> str:
    try:
        return _sketch(numbers(cells))
    except ValueError:
        return ""


def _sketch(values: np.ndarray, left: float = 0, width: float = 1) -> str:
    """The points of a line in a square of 100, which passes through each part's extremes."""
    edges = np.unique(np.linspace(0, len(values), SKETCH_POINTS, endpoint=False).astype(int))
    low, high = np.fmin.reduceat(values, edges), np.fmax.reduceat(values, edges)
    known = ~np.isnan(low)
    if not known.any():
        return ""
    bottom, top = float(low[known].min()), float(high[known].max())
    across = 100 * (left + width * edges[known] / len(values))
    heights = 96 - 92 * (np.stack([low, high], axis=1)[known] - bottom) / (top - bottom or 1)
    return " ".join(
        f"{x:.1f},{y:.0f}" for x, pair in zip(across, heights, strict=True) for y in pair
    )
