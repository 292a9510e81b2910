"""Excluded participants and interrupted answers, in everything that reads clips."""

import pytest
from django.utils import timezone

from annotation.choosing import video_clips
from corpus.library import find_clips
from corpus.models import Clip
from projects.refusal import Conflict
from scoring.analyses.examples import examples_of
from scoring.documents import report_of
from scoring.freshness import is_stale
from scoring.running import run_now
from studies import exclusion
from studies.building import create_study, delete_study, edit_study, readiness_of
from studies.enrolment import enrol, why_not_open
from studies.methods import method_sentences
from studies.progress import project_progress
from studies.recording.starting import create_recording_study
from studies.roster import study_link
from tests.annotation.coding import disputed_round
from tests.factories import client_of, make_clips, make_member
from tests.recording.speaking import Speaker, in_pieces, recorded, recording_study
from tests.studies.running import judge, launched
from tests.studies.test_scales import table


def say(speaker, half_seconds, ending):
    take = speaker.take()
    take.send_all(in_pieces(recorded(), half_seconds))
    take.end(ending)
    return take


def test_an_interrupted_answer_is_at_most_one_clip(project, coordinator, run_jobs):
    study = recording_study(project, prompts=1, times={"least_seconds": 2})
    first, second, third = (Speaker(study) for _ in range(3))
    say(first, 6, "cut_short"), say(first, 5, "finished")
    say(second, 4, "cut_short")
    say(third, 3, "cut_short"), say(third, 3, "finished")
    run_jobs()
    say(second, 7, "timed_out")  # it displaces a part that was in use
    run_jobs()

    used = [f"R{study.pk}-P001-01", f"R{study.pk}-P002-01-part02"]
    assert [clip.name for clip in examples_of(project)] == used
    assert sorted(clip.name for clip in video_clips(project)) == used
    assert [row["clip"] for row in table(study, "answers") if row["analysed"]] == used
    found = readiness_of(create_study(project, None, "Judges", conditions=["audio"]))
    said = " ".join(found.warnings)
    assert found.clips == 2 and "its longest part (2)" in said and "answer time (4)" in said
    assert find_clips(project, "cut short").count() == 3
    listed = client_of(coordinator).get("/p/pilot/clips/").text
    assert listed.count("Left out: fragment") == 4


def test_an_excluded_speaker_stays_out_of_analyses_until_that_is_undone(project, media, run_jobs):
    make_clips(project, 8, media=media)
    study = recording_study(project, prompts=2)
    person = Speaker(study).finish().participant
    run_jobs()
    for clip in person.speaker.clips.all():
        clip.transcripts.create(text="I read this from a page")
    Clip.objects.point_at_newest("transcript")
    disputed_round(project, [make_member(project, "annotator") for _ in range(2)])
    judging = launched(project)
    judge(judging), judge(judging, right=False)
    settings = {"model": "logistic", "features": ["unigrams"]}
    before = run_now(project, "training", settings)
    assert len(before.result["predictions"]) == 10

    exclusion.decide(person, None, "exclude", "Read from a page")
    assert is_stale(before) and video_clips(project).count() == 8
    assert readiness_of(create_study(project, None, "Next", conditions=["text"])).clips == 8
    trained = run_now(project, "training", settings)
    assert len(trained.result["predictions"]) == 8
    assert trained.result["omissions"] == {"excluded": 2, "fragments": 0, "partial": 0}
    for analysis in (trained, run_now(project, "agreement")):
        report, words = report_of(analysis), "their recording study are left out (2)"
        assert words in report.method and any(words in note.text for note in report.notes)
        assert "P001" not in str(analysis.result)
    assert "their recording study (4)" in report_of(run_now(project, "judges")).method
    assert sum(row["analysed"] for row in table(judging, "long")) == 16
    assert (
        "their recording study"
        not in report_of(run_now(project, "judges", {"also": ["excluded"]})).method
    )

    exclusion.decide(person, None, "rules")
    assert run_now(project, "training", settings) == before
    exclusion.decide(person, None, "exclude", "Read from a page")
    delete_study(study, None, study.name)
    assert len(examples_of(project)) == 8


@pytest.fixture
def speaker_among_others(project, run_jobs):
    """A participant with two clips, beside four clips of other people."""
    make_clips(project, 4)
    person = Speaker(recording_study(project, prompts=2)).finish().participant
    run_jobs()
    for clip in person.speaker.clips.all():
        clip.transcripts.create(text="I read this from a page")
    Clip.objects.point_at_newest("transcript")
    return person


def test_only_judges_who_start_after_an_exclusion_are_spared_its_clips(
    project, coordinator, speaker_among_others
):
    person, study = speaker_among_others, launched(project, target=3)
    early = enrol(study, "early")
    sequence = list(early.trials.values())
    exclusion.decide(person, None, "exclude", "Under age")
    late = judge(study)
    assert list(early.trials.values()) == sequence
    assert (late.judged, late.counted, len(late.slot.cells)) == (4, True, 6)
    assert not late.trials.filter(clip__speaker=person.speaker).exists()
    overview = client_of(coordinator).get(study.get_absolute_url()).text
    assert "2 of this study’s clips are of excluded speakers" in overview

    exclusion.decide(person, None, "rules")
    assert judge(study).judged == 6
    assert "were not given that speaker's clips (1)" in method_sentences(study)


@pytest.mark.parametrize("target", [1, None])
def test_a_share_of_only_excluded_clips_waits_for_the_exclusion_to_be_undone(
    project, coordinator, client, speaker_among_others, target
):
    person = speaker_among_others
    own = set(person.speaker.clips.values_list("pk", flat=True))
    study = launched(project, clips_per_judge=1, target=target, clips=None if target else [*own])
    exclusion.decide(person, None, "exclude", "Under age")

    def judged():
        return judge(study).trials.get(kind="judgment").clip_id

    def said_to_be_full():
        study.refresh_from_db()
        slots = study.slots.count()
        said = {
            "all the participants it needs" in client.get(study_link(study, str)).text,
            "takes no more" in client_of(coordinator).get(study.get_absolute_url()).text,
            project_progress(project)[0].is_full,
        }
        assert study.slots.count() == slots  # looking deals nothing
        return said

    others = []
    for _ in range(4 if target else 0):
        assert said_to_be_full() == {False}
        others.append(judged())
    assert said_to_be_full() == {True}
    assert len(set(others) - own) == len(others)
    with pytest.raises(Conflict):
        enrol(study, "one too many")
    exclusion.decide(person, None, "rules")
    assert said_to_be_full() == {False}
    assert {judged(), judged()} == own


def test_a_platform_s_extra_person_shares_only_a_slot_that_has_something_to_show(
    project, speaker_among_others
):
    person = speaker_among_others
    study = launched(project, clips_per_judge=1, target=1, recruiter="prolific")
    started = [enrol(study, f"id:{number}") for number in range(6)]
    spared = [each for each in started if not each.trials.filter(clip__speaker=person.speaker)]
    study.participants.filter(pk__in=[each.pk for each in spared]).update(seen_at=timezone.now())
    exclusion.decide(person, None, "exclude", "Under age")
    assert why_not_open(study) == ""
    assert enrol(study, "id:extra").slot in [each.slot for each in spared]
    study.participants.filter(slot__in=[each.slot for each in spared]).update(
        completed_at=timezone.now()
    )
    assert why_not_open(study) == "full"


def test_a_clip_that_is_made_after_the_exclusion_stays_out_too(project, run_jobs):
    speaker = Speaker(recording_study(project, prompts=1))
    exclusion.decide(speaker.participant, None, "exclude", "Under age")
    speaker.speak()
    run_jobs()
    assert project.clips.get().left_out == "excluded"


@pytest.mark.parametrize(("scoring", "obstacles"), [("mean", 0), ("sum", 4)])
def test_scores_in_other_units_cannot_join_an_outcome(project, scoring, obstacles):
    recording_study(project, "interview")
    second = create_recording_study(project, None, "Wave 2", "interview")
    edit_study(second, None, scale_scoring=scoring)
    found = readiness_of(second).obstacles
    assert sum("from 4 to 20 here and from 1 to 5" in each for each in found) == obstacles
    assert len(found) == obstacles
