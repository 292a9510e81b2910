"""Correcting a clip by hand."""

from typing import Any

from django.db import transaction

from corpus.models import Clip, Transcript
from corpus.speakers import speaker_named
from projects import audit
from projects.models import User


@transaction.atomic
def correct_clip(clip: Clip, actor: User, changes: dict[str, Any]) -> None:
    """Set any of speaker, topic, truth, attributes and transcript. Later imports respect this."""
    clip.refresh_from_db(from_queryset=Clip.objects.select_for_update())
    told = []
    for field, value in changes.items():
        if field == "transcript":
            source = f"edited by {actor}"
            version = Transcript.objects.create(clip=clip, text=value, source=source)
            clip.transcript = version if value else None
            told.append("a new transcript")
            continue
        told.append(f"{field} from “{getattr(clip, field) or ''}” to “{value}”")
        if field == "speaker":
            clip.speaker = speaker_named(clip.project, value) if value else None
        else:
            setattr(clip, field, value)
        clip.corrected = sorted({*clip.corrected, field})
    if told:
        clip.save()
        audit.record(clip.project, actor, f"edited the clip {clip}: {'; '.join(told)}")
