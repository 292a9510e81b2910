"""Reading a project's stored signals. The web process imports this: it needs no NumPy."""

import math
import struct
from collections.abc import Iterator

from django.db import transaction
from django.db.models import QuerySet

from corpus.models import Signal
from corpus.signals.channels import TITLES
from projects import audit, limits
from projects.models import Project, User
from projects.refusal import Conflict

LENGTH_SECONDS, LENGTH_SHARE = 2, 0.05  # by how much a signal may differ from its clip's media


def current_signals(project: Project) -> QuerySet[Signal]:
    return Signal.objects.filter(clip__project=project, current=True)


def flags_of(signal: Signal, media: float | None) -> list[str]:
    """What a coordinator should know before trusting it. `media` is its clip's length."""
    flags = []
    for noun, found in (("gap", signal.gaps), ("flat line", signal.flat_lines)):
        if count := found["count"]:
            seconds = round(found["seconds"], 1 if found["seconds"] >= 1 else 4)
            flags.append(f"{count:,} {noun}{'s' * (count > 1)} ({seconds:,g} s)")
    if media and abs(signal.duration - media) > max(LENGTH_SECONDS, LENGTH_SHARE * media):
        flags.append(f"lasts {signal.duration:,.0f} s, but the clip {media:,.0f} s")
    return flags


def samples_table(signal: Signal) -> tuple[list[str], Iterator[list[object]]]:
    """In a form that imports again."""

    def rows() -> Iterator[list[object]]:
        count = 0
        with signal.file.open("rb") as file:
            for chunk in file.chunks(limits.MB):
                for (value,) in struct.iter_unpack("<f", chunk):
                    shown = None if math.isnan(value) else float(f"{value:.9g}")
                    yield [round(count / signal.rate, 9), shown]
                    count += 1

    return ["seconds", signal.channel], rows()


@transaction.atomic
def use_version(signal: Signal, actor: User | None, current: bool) -> None:
    """Go back to an earlier version of a channel, or take one off its clip. Nothing is deleted."""
    clip = signal.clip
    clip.project.hold()
    if not clip.signals.filter(pk=signal.pk, current=not current).exists():
        raise Conflict(f"This version is {'already' if current else 'not'} in use.")
    clip.signals.filter(channel=signal.channel).update(current=False)
    clip.signals.filter(pk=signal.pk).update(current=current)
    clip.save(update_fields=["updated_at"])
    change = "went back to a version of" if current else "took off"
    audit.record(
        clip.project,
        actor,
        f"edited the clip {clip}: {change} its {TITLES[signal.channel].lower()}",
    )
