"""The real networks, on scenes put together from the trial corpus while the test runs."""

from itertools import islice

import av
import numpy as np
import pytest
from PIL import Image

from scoring.measuring import batches
from scoring.perception.measured import Task
from scoring.perception.vision import tracks
from scoring.perception.vision.following import owned
from scoring.perception.vision.frames import Pace, pictures
from scoring.perception.vision.measuring import measure
from scoring.perception.vision.regions import Region
from tests.factories import make_clips, make_video, stored_media

RATE, FRAMES = 10, 40


@pytest.fixture(scope="module")
def footage(reference):
    pytest.importorskip("ai_edge_litert", reason="the vision extra is not installed")

    def first_seconds(name, size):
        [video] = reference.glob(f"real-life-trial/Clips/*/trial_{name}.mp4")
        frames = islice(pictures(video, RATE), FRAMES)
        return [Image.fromarray(picture).resize(size) for _, picture in frames]

    return first_seconds


def filmed(path, frames, turn=0):
    with av.open(path, "w") as container:
        width, height = frames[0].size
        stream = container.add_stream(
            "libx264", RATE, {"preset": "ultrafast", "crf": "15"}, width=width, height=height
        )
        stream.set_display_rotation(turn)
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode())
    return path


def scene(size, *parts):
    picture = Image.new("RGB", size, "grey")
    for part, corner in parts:
        picture.paste(part, corner)
    return picture


def measured(video, **settings):
    found = measure(Task(video, FRAMES / RATE, settings, folder=video.parent))
    return found, found.content and np.load(found.content)


@pytest.mark.slow
def test_the_talker_is_followed_past_a_larger_face_unless_that_is_picked(footage, tmp_path):
    listener = footage("truth_044", (800, 450))[0]
    frames = [
        scene((1280, 450), (listener, (0, 0)), (talker, (800, 90)))
        for talker in footage("lie_020", (480, 270))
    ]
    video = filmed(tmp_path / "two.mp4", frames)
    found, rows = measured(video)
    assert [face["followed"] for face in found.facts["faces"]] == [True, False]
    assert (rows["centre"][:, 0] > 800).all()
    picked, other = measured(video, faces=[found.facts["faces"][1]["mark"]])
    assert (other["centre"][:, 0] < 800).all()
    assert other["size"].mean() > rows["size"].mean()
    assert picked.values["mouth opening, speed"] < found.values["mouth opening, speed"] / 4


@pytest.mark.slow
def test_a_small_face_in_a_wide_shot_filmed_sideways(footage, tmp_path):
    frames = [scene((1920, 1080), (x, (1400, 100))) for x in footage("truth_044", (400, 224))]
    sideways = [frame.transpose(Image.Transpose.ROTATE_270) for frame in frames]
    found, rows = measured(filmed(tmp_path / "wide.mp4", sideways, turn=90))
    assert (found.facts["face_share"], found.facts["width"]) == (1, 1920)
    assert rows["size"].max() < 1920 / 50
    assert (np.abs(rows["centre"] - (1600, 180)) < 60).all()


@pytest.mark.slow
def test_a_cutaway_is_not_the_speaker(footage, tmp_path):
    talker, listener = footage("lie_020", (640, 360)), footage("truth_044", (640, 360))[0]
    frames = talker[:14] + [listener] * 12 + talker[26:]
    found, rows = measured(filmed(tmp_path / "cut.mp4", frames))
    assert len(found.facts["faces"]) == 2
    assert (rows["take"] >= 0).tolist() == [True] * 14 + [False] * 12 + [True] * 14
    assert rows["take"][0] != rows["take"][-1]


@pytest.mark.slow
def test_pixels_to_codes_through_the_jobs(footage, project, run_jobs, tmp_path):
    video = filmed(tmp_path / "hands.mp4", footage("lie_055", (1280, 720)))
    [clip] = make_clips(project, 1, media=stored_media(tmp_path, video))
    [empty] = make_clips(project, 1, media=stored_media(tmp_path, make_video(tmp_path / "no.mp4")))
    batches.start(project, None, ["vision"])
    run_jobs()
    assert empty.recording.measurements.get().missing == "No face was found."
    assert clip.recording.measurements.get().facts["hand_share"] > 0.2
    work = project.rounds.get().assignments.get()
    assert (work.clip, len(work.codes)) == (clip, 9)


@pytest.mark.parametrize(
    ("source", "kept"), [(10, 10), (25, 12.5), (29.97, 15), (30, 15), (60, 15)]
)
def test_frames_are_taken_evenly(source, kept):
    pace = Pace(tracks.FACE_RATE)
    times = [time for n in range(600) if pace.due(time := round(n / source, 3))]
    assert np.diff(times) == pytest.approx(1 / kept, abs=0.002)


def test_a_hand_goes_to_the_nearest_wrist_and_a_strangers_to_none():
    face, wrists = Region(300, 100, 50), np.array([[250, 250], [350, 250]])
    near, far = np.tile([340.0, 240], (21, 1)), np.tile([90.0, 250], (21, 1))
    for known in (wrists, wrists * np.nan):
        right, left = owned([near, far], known, face)
        assert np.isnan(right).all() and (left == near).all()


def test_tracks_are_read_back_in_pieces_or_as_a_window(tmp_path):
    rows = tracks.blank_rows(tracks.PIECE + 9)
    rows["time"] = np.arange(len(rows))
    tracks.write(tmp_path / "tracks.npy", np.array_split(rows, 7))
    assert b"".join(x.tobytes() for x in tracks.pieces(tmp_path / "tracks.npy")) == rows.tobytes()
    assert tracks.mapped(tmp_path / "tracks.npy")[100:103]["time"].tolist() == [100, 101, 102]
