import pytest

from studies.building import create_study
from studies.methods import method_sentences, procedure_sentences
from tests.factories import make_clips
from tests.studies.running import judge, launched

EVERY = "Each judge rated each of their clips in every condition, in a random order"


@pytest.mark.parametrize(
    ("design", "conditions", "sentence"),
    [
        ("once", "text", "Each judge met a clip once."),
        ("repeated", "text silent_video", f"{EVERY}."),
        ("repeated", "text full_video", f"{EVERY} that put a clip's text before its full video."),
        (
            "repeated",
            "text audio silent_video full_video",
            f"{EVERY} that put a clip's text and silent video before its audio, and its audio "
            "before its full video.",
        ),
    ],
)
def test_the_design_is_described_by_the_conditions_that_were_run(
    project, design, conditions, sentence
):
    study = create_study(project, None, "Pilot", design=design, conditions=conditions.split())
    assert sentence in procedure_sentences(study)


def test_trials_that_are_left_out_are_counted(project):
    make_clips(project, 4)
    study = launched(project, ask_recognition=True, exclude_recognised=True)
    judge(study, recognised=False)
    assert "Trials of" not in method_sentences(study)
    judge(study, trials=3, recognised=True)
    study.participants.filter(number=1).update(skipped=1)
    assert (
        "left out: the recording would not play (1); the case or person was recognised (3)."
        in method_sentences(study)
    )


def test_the_conditions_are_listed_as_a_sentence(project):
    study = create_study(project, None, "Pilot", conditions=["text", "audio", "full_video"])
    assert "Clips were presented as text, audio and full video." in procedure_sentences(study)


@pytest.mark.parametrize(("most", "given"), [(1, "one clip."), (5, "up to 5 clips, each from")])
def test_a_judge_s_share_is_counted_in_good_english(project, most, given):
    study = create_study(project, None, "Pilot", conditions=["text"], clips_per_judge=most)
    assert f"A judge was given {given}" in " ".join(procedure_sentences(study))
