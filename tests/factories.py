"""Quick ways to make what tests and benchmarks need."""

from itertools import count

import av
import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage
from django.test import Client

from corpus.media.rendering import render
from corpus.models import Clip, Recording, Rendition, Speaker, Transcript
from corpus.names import name_key
from projects.models import Membership, Project, User
from projects.sessions import BACKEND
from tests.reference import ROOT

SAMPLE_VIDEO = ROOT / "workflow" / "sample" / "clips" / "sample-01.mp4"
_numbers = count(1)


def make_project(slug="pilot", **fields):
    return Project.objects.create(slug=slug, name=slug.title(), **fields)


def make_member(project, role, username=None):
    user = User.objects.create(username=username or f"{role}{next(_numbers)}")
    return Membership.objects.create(project=project, user=user, role=role)


def client_of(who, **options):
    """A test client signed in as a user or member. It works for pages and for the API."""
    client = Client(**options)
    user = getattr(who, "user", who)
    client.force_login(user, backend=BACKEND)
    return client


def make_clips(project, number, *, speakers=None, media=None, text=True):
    """Clips whose names give their truth away, lies first, as in the trial corpus.

    `media` is the fixture of that name; every clip then shares its real, playable renditions.
    """
    start = project.clips.count()
    people = Speaker.objects.bulk_create(
        Speaker(project=project, code=f"Speaker {n}", key=f"speaker {n}")
        for n in range(start, start + (number if speakers is None else speakers))
    )
    clips = []
    for index in range(number):
        lie = index < number / 2
        name = f"secret_{'lie' if lie else 'truth'}_{start + index:03}"
        speaker = people[index % len(people)] if people else None
        truth = "deceptive" if lie else "truthful"
        clips.append(
            Clip(project=project, name=name, key=name_key(name), speaker=speaker, truth=truth)
        )
    Clip.objects.bulk_create(clips, batch_size=2000)
    if text:
        statement = "This is, um, statement {} of what happened that evening."
        transcripts = (Transcript(clip=c, text=statement.format(next(_numbers))) for c in clips)
        Transcript.objects.bulk_create(transcripts, batch_size=2000)
        project.clips.point_at_newest("transcript")
    if media:
        recordings = (Recording(clip=c, original_name=f"{c.name}.mp4", **media) for c in clips)
        Recording.objects.bulk_create(recordings, batch_size=2000)
        project.clips.point_at_newest("recording")
    return list(project.clips.order_by("pk")[start:])


def files_of(recording):
    return [file.name for file in (recording.original, *map(recording.file, Rendition)) if file]


def stored_media(folder, video=SAMPLE_VIDEO):
    """Render `video` and store the files; the result is the `media` that `make_clips` takes."""
    rendered = render(video, folder)
    fields = {"ready": True, **rendered.facts}
    for rendition, path in {"original": video, **rendered.files}.items():
        with path.open("rb") as file:
            fields[str(rendition)] = default_storage.save(f"fixtures/{next(_numbers)}", File(file))
    return fields


def make_video(
    path, seconds=1.0, *, codec="libx264", sound=True, size=(160, 120), title="", turn=0
):
    """A video whose top left corner is white and the rest dark, with a tone."""
    with av.open(path, "w") as container:
        container.metadata["title"] = title
        video = container.add_stream(codec, 10, width=size[0], height=size[1], pix_fmt="yuv420p")
        video.metadata["handler_name"] = title
        if turn:
            video.set_display_rotation(turn)
        audio = container.add_stream("aac", 16_000, layout="mono") if sound else None
        for index in range(round(seconds * 10)):
            picture = np.full((size[1], size[0], 3), index % 40, np.uint8)
            picture[: size[1] // 3, : size[0] // 3] = 255
            container.mux(video.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(video.encode())
        if audio:
            tone = np.sin(np.arange(round(seconds * 16_000), dtype=np.float32) / 6)[None] / 2
            frame = av.AudioFrame.from_ndarray(tone, "fltp", "mono")
            frame.sample_rate, frame.pts = 16_000, 0
            container.mux([*audio.encode(frame), *audio.encode()])
    return path
