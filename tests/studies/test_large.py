"""What keeps a large study's pages quick must give what counting afresh would."""

from collections import Counter
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from corpus.correcting import correct_clip
from corpus.models import LeftOut
from jobs import errands
from projects import limits
from studies import building, cells, enrolment, erasure, exclusion, slots, tallies
from studies.models import Trial
from studies.simulation import fallible, simulate_judge
from tests.factories import client_of, make_clips
from workflow.erasure import erase_speaker


def launched(project, name="Large", **settings):
    study = building.create_study(project, None, name, conditions=["text"], seed=1, **settings)
    building.launch(study, None)
    return study


def judge(study, trials=None):
    return simulate_judge(study, fallible(study, {"text": 0.5}), trials)


@pytest.mark.parametrize("seed", range(3))
def test_tallies_equal_a_count_of_the_trials_whatever_happens(project, monkeypatch, seed):
    monkeypatch.setattr(tallies, "PEOPLE_AT_ONCE", 2)
    make_clips(project, 12)
    study, random = launched(project, clips_per_judge=4), Random(seed)
    people = [judge(study) for _ in range(5)]

    def strike():
        speaker = project.speakers.first()
        erase_speaker(speaker, None, speaker.code)

    events = [
        lambda: people.append(judge(study)),
        lambda: people.append(judge(study, 2)),
        lambda: slots.release(study.participants.all()),
        lambda: erasure.erase(random.choice(people)),
        lambda: exclusion.decide(people[1], None, "exclude", "Careless"),
        lambda: exclusion.decide(people[1], None, "keep"),
        strike,
    ]
    for event in random.sample(events * 2, 14):
        if people[1].trials.exists() or event in events[:4]:
            event()
        given = Trial.objects.filter(participant__counted=True, kind="judgment")
        judged = Counter(given.exclude(verdict="").values_list("clip", flat=True))
        counts = [judged[clip.pk] for clip in project.clips.order_by("key")]
        [summary] = cells.by_condition(study)
        assert [row.cells[0].judged for row in cells.ByClip(study)[:]] == counts
        assert (summary.judged, summary.fewest, summary.most, summary.filled, summary.waiting) == (
            sum(counts),
            min(counts),
            max(counts),
            sum(map(bool, counts)),
            given.filter(answered_at=None).count(),
        )


def test_slots_dealt_ahead_are_those_that_arrivals_would_get(project, monkeypatch):
    monkeypatch.setattr(slots, "DEALT_ON_ARRIVAL", 5)
    make_clips(project, 12)

    def share(study):
        return [clip for clip, _ in judge(study).slot.cells]

    plain = launched(project, "Plain", clips_per_judge=5, target=2)
    expected = [share(plain) for _ in range(plain.judges_needed)]
    ahead = launched(project, "Ahead", clips_per_judge=5, target=2)
    first = share(ahead)
    slots.deal_ahead()
    assert ahead.slots.count() == len(expected)
    with CaptureQueriesContext(connection) as queries:
        assert [first, *(share(ahead) for _ in expected[1:])] == expected
    assert not any('INSERT INTO "studies_slot"' in query["sql"] for query in queries)


def test_slots_of_only_excluded_clips_are_not_counted_as_spare(project, monkeypatch):
    monkeypatch.setattr(slots, "DEALT_ON_ARRIVAL", 5)
    monkeypatch.setattr(slots, "SPARE_SLOTS", 2)
    make_clips(project, 12)
    project.clips.update(started_at=timezone.now())  # as if recorded here
    study = launched(project, clips_per_judge=1, target=None)

    def dealt_ahead():
        slots.deal_ahead()
        return [slot.cells[0][0] for slot in study.slots.order_by("number")]

    project.clips.filter(pk__in=dealt_ahead()).update(left_out=LeftOut.EXCLUDED)
    assert len(dealt_ahead()) == len(dealt_ahead()) == 4
    project.clips.update(left_out=LeftOut.EXCLUDED)
    assert len(dealt_ahead()) == 4  # more would be of no use, and without a target never end


def test_a_worker_checks_a_large_draft_again_after_any_change(admin, run_jobs, monkeypatch):
    monkeypatch.setattr(errands, "ROWS_AT_ONCE", 5)
    project, client = admin.project, client_of(admin)
    clips = make_clips(project, 8)
    study = building.create_study(project, None, "Draft")
    page, api = (
        reverse(x, args=[project.slug, study.pk]) for x in ("study", "api-study-readiness")
    )

    def found():
        assert "Check the draft" in client.get(page).text
        assert client.get(api).status_code == 202
        run_jobs()
        assert "Trials for each judge" in client.get(page).text
        return client.get(api).json()

    assert found()["trials"] == 8
    correct_clip(clips[0], admin.user, {"transcript": ""})
    assert found()["lacking"] == [[clips[0].name, "text"]]
    building.edit_study(study, None, clips_per_judge=3)
    assert found()["trials"] == 3
    assert project.jobs.count() == 1


def test_a_wide_table_of_too_many_columns_is_refused(coordinator, monkeypatch):
    monkeypatch.setattr(limits, "WIDE_COLUMNS", 10)
    project = coordinator.project
    make_clips(project, 4)
    address = reverse("api-study-data", args=[project.slug, launched(project).pk, "wide", "csv"])
    assert "12 columns" in client_of(coordinator).get(address).json()["detail"]


def test_a_preview_of_a_large_study_comes_from_a_sample_of_its_clips(project, monkeypatch):
    monkeypatch.setattr(enrolment, "PREVIEW_POOL", 3)
    practice, *_ = make_clips(project, 10)
    study = building.create_study(project, None, "Large", practice_clips=[practice.pk])
    for _ in ("as a draft", "launched"):
        trials = enrolment.preview(study).trials
        assert trials.get(kind="practice").clip == practice
        assert trials.filter(kind="judgment").count() in (2, 3)
        building.set_state(study, None, "open")
    whole = building.create_study(project, None, "Needs more", clips_per_judge=6)
    assert enrolment.preview(whole).to_judge == 6
