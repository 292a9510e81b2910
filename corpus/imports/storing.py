"""Writing a bundle into a project: all of it, or nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Max

from corpus.imports.bundle import Bundle, Entry
from corpus.imports.planning import DESCRIPTION, Change, Plan, plan_import
from corpus.leftovers import new_media
from corpus.models import Clip, Recording, Transcript
from corpus.names import name_key
from corpus.speakers import speakers_named
from corpus.storage import require_room
from jobs.models import Queue
from jobs.queue import enqueue_batch
from jobs.running import Progress
from projects.bulk import BATCH, insert_rows
from projects.models import Project
from projects.refusal import Conflict


@contextmanager
def originals_copied(
    project: Project, bundle: Bundle, progress: Progress
) -> Iterator[dict[str, str]]:
    """Copy new media into storage ahead of the transaction, which must stay short.

    Gives each clip's stored name by its key. The copies go again if the block fails.
    """
    copied: dict[str, str] = {}
    has_media = any(entry.media for entry in bundle.entries.values())
    changes = plan_import(project, bundle).changes if has_media else []
    with new_media(project) as new_name:
        for done, change in enumerate(changes):
            if (media := change.entry.media) and "media" in change.fields:
                progress(done / len(changes), f"Storing {media.name}")
                require_room(media.path.stat().st_size)
                copied[change.key] = new_name()
                with media.path.open("rb") as file:
                    default_storage.save(copied[change.key], File(file))
        yield copied


def store(project: Project, bundle: Bundle, originals: dict[str, str]) -> Plan:
    """Call this inside a transaction. Renditions are left to jobs."""
    project.hold()  # one import at a time
    plan = plan_import(project, bundle)
    changes = [change for change in plan.changes if change.fields or not change.clip]
    if {change.key for change in changes if "media" in change.fields} != set(originals):
        raise Conflict("Another import changed these clips in the meantime. Import again.")
    clips = _store_clips(project, changes)
    _store_transcripts(
        project, [(clips[c.key], c.entry) for c in changes if "transcript" in c.fields]
    )
    media = [(c, c.entry.media) for c in changes if c.entry.media and "media" in c.fields]
    titles = [f"Prepare {file.name}" for _, file in media]
    jobs = enqueue_batch(project, titles, "corpus.media.preparation.prepare", Queue.MEDIA)
    recordings = [
        Recording(
            clip_id=clips[change.key],
            original=originals[change.key],
            original_name=file.name,
            sha256=file.sha256,
            job=job,
        )
        for (change, file), job in zip(media, jobs, strict=True)
    ]
    if Recording.objects.bulk_create(recordings, BATCH):
        project.clips.filter(recordings__pk__gte=recordings[0].pk).point_at_newest("recording")
    return plan


def _store_clips(project: Project, changes: list[Change]) -> dict[str, int]:
    entries = [change.entry for change in changes if "speaker" in change.fields]
    speakers = speakers_named(project, [(e.speaker, e.speaker_attributes) for e in entries])
    # "Work" and "work" are one topic, spelled as it first appeared.
    topics = {name_key(t): t for t in project.clips.values_list("topic", flat=True).distinct()}
    spelled = cache(lambda topic: topics.setdefault(name_key(topic), topic))
    new, changed = [], []
    for change in changes:
        entry, clip = change.entry, change.clip
        values = {
            "speaker_id": speakers.get(name_key(entry.speaker)),
            "truth": entry.truth,
            "topic": spelled(entry.topic),
            "attributes": clip.attributes | entry.attributes if clip else entry.attributes,
        }
        if clip is None:
            new.append((entry.name, change.key, *values.values()))
            continue
        for column, value in values.items():
            if column.removesuffix("_id") in change.fields:
                setattr(clip, column, value)
        changed.append(clip)
    insert_rows(Clip, ("name", "key", *DESCRIPTION), new, project=project)
    Clip.objects.bulk_create(
        changed,
        BATCH,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*DESCRIPTION, "updated_at"],
    )
    return dict(project.clips.values_list("key", "pk"))


def _store_transcripts(project: Project, entries: list[tuple[int, Entry]]) -> None:
    last = Transcript.objects.aggregate(last=Max("pk", default=0))["last"]
    rows = ((clip, entry.transcript, bool(entry.machine_made)) for clip, entry in entries)
    insert_rows(Transcript, ("clip", "text", "machine"), rows, source="imported")
    project.clips.filter(transcripts__pk__gt=last).point_at_newest("transcript")
