"""What a bundle would change in a project. The preview shows this, and storing carries it out."""

from dataclasses import dataclass, field
from functools import cache

from corpus.imports.bundle import Bundle, Entry
from corpus.models import Clip, Recording, Transcript
from corpus.names import column_key, name_key, some_of
from projects.models import Project

DESCRIPTION = ("speaker", "truth", "topic", "attributes")


@dataclass
class Change:
    key: str
    entry: Entry
    clip: Clip | None  # None for a new clip
    fields: list[str]  # of Entry

    @property
    def outcome(self) -> str:
        if self.clip is None:
            return "new"
        return f"changes {', '.join(self.fields)}" if self.fields else "already there"


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def added(self) -> int:
        return sum(change.clip is None for change in self.changes)

    @property
    def changed(self) -> int:
        return sum(bool(change.clip and change.fields) for change in self.changes)


def plan_import(project: Project, bundle: Bundle) -> Plan:
    clips = {clip.key: clip for clip in project.clips.select_related("speaker")}
    # Any earlier version counts as known, so that importing again never undoes a correction.
    versions = Transcript.objects.filter(clip__project=project)
    texts = set(versions.values_list("clip", "text"))
    by_people = set(versions.filter(machine=False).values_list("clip", flat=True))
    files = set(Recording.objects.filter(clip__project=project).values_list("clip", "sha256"))
    contents = {sha256 for _, sha256 in files}
    plan, kept, copies, outranked = Plan(), [], [], []
    # "Sex" and "sex" are one attribute, spelled as it first appeared.
    spelled: dict[str, str] = {}
    spelling = cache(lambda name: spelled.setdefault(column_key(name), name))
    for name in {name for known in clips.values() for name in known.attributes}:
        spelling(name)
    for key, entry in bundle.entries.items():
        entry.attributes = {spelling(name): value for name, value in entry.attributes.items()}
        clip = clips.get(key)
        if not clip and entry.media and entry.media.sha256 in contents and not entry.listed:
            copies.append(entry.media.name)
            continue
        fields = _differences(entry, clip)
        if clip and (corrected := [name for name in fields if name in clip.corrected]):
            fields = [name for name in fields if name not in corrected]
            kept.append(f"{clip.name} ({', '.join(corrected)})")
        known = clip and (clip.pk, entry.transcript) in texts
        by_person = clip and clip.pk in by_people
        if entry.transcript and entry.machine_made and by_person:
            outranked.append(entry.name)
        elif entry.transcript and (not known or (entry.machine_made is False and not by_person)):
            fields.append("transcript")
        if entry.media and not (clip and (clip.pk, entry.media.sha256) in files):
            fields.append("media")
        plan.changes.append(Change(key, entry, clip, fields))
    if kept:
        plan.notes.append(f"Edited by hand, and so left as they are: {some_of(kept)}.")
    if outranked:
        plan.notes.append(f"These keep the transcript that a person made: {some_of(outranked)}.")
    if copies:
        plan.notes.append(f"Skipped, as already here under other names: {some_of(copies)}.")
    return plan


def _differences(entry: Entry, clip: Clip | None) -> list[str]:
    if clip is None:
        return [name for name in DESCRIPTION if getattr(entry, name)]
    differs = {
        "speaker": entry.speaker and name_key(entry.speaker) != (clip.speaker and clip.speaker.key),
        "truth": entry.truth and entry.truth != clip.truth,
        "topic": entry.topic and name_key(entry.topic) != name_key(clip.topic),
        "attributes": not entry.attributes.items() <= clip.attributes.items(),
    }
    return [name for name, different in differs.items() if different]
