from random import Random

import httpx
import pytest

from studies.enrolment import preview
from studies.erasure import erase
from studies.exclusion import decide
from studies.models import Trial
from studies.progress import study_progress
from studies.ratings import judgments
from studies.slots import expire_everywhere, has_room, next_slot, release_by_hand
from tests.judging.bots import cell_counts, crowd, judged_counts, let_everyone_idle

TWO = ["text", "audio"]


def cells_of(judge):
    return set(judge.record.trials.filter(kind="judgment").values_list("clip", "condition"))


def test_a_replacement_fills_the_same_cells_and_the_replaced_finishes_as_surplus(launched, bot):
    study = launched(conditions=TWO, target=1)
    dropout, other = bot(study), bot(study)
    dropout.answer()
    dropout.answer()
    other.finish()
    assert "in use" in bot().join(study.token).json()["detail"]
    let_everyone_idle(study)
    expire_everywhere()
    assert dropout.record.status == "dropout"

    replacement = bot(study)
    assert cells_of(replacement) == cells_of(dropout)
    assert dropout.finish()["code"] == replacement.finish()["code"] == study.completion_code
    assert (dropout.record.status, dropout.record.judged) == ("surplus", 4)
    assert judgments(study).judges == ["J002", "J003"]
    assert judged_counts(study) == [1] * 8
    assert "all the participants" in bot().join(study.token).json()["detail"]


def test_a_dropout_who_was_not_replaced_gets_their_slot_back(launched, bot):
    judge = bot(launched(target=1))
    release_by_hand(judge.record, None)
    judge.answer()
    assert judge.record.status == "active"


def test_a_recruiters_replacement_gets_in_while_the_dropout_still_holds_the_slot(launched, bot):
    study = launched(conditions=TWO, target=1, recruiter="prolific")
    dropout, working = bot(study, "?PROLIFIC_PID=a"), bot(study, "?PROLIFIC_PID=b")
    working.answer()
    replacement = bot(study, "?PROLIFIC_PID=c")
    assert cells_of(replacement) == cells_of(dropout)
    replacement.finish()
    working.finish()
    assert judged_counts(study) == [1] * 8
    assert study_progress(study).is_full
    assert dropout.finish()["code"] == study.completion_code
    assert (dropout.record.status, replacement.record.status) == ("surplus", "complete")


@pytest.mark.parametrize("recruiter", ["open", "prolific"])
@pytest.mark.parametrize(("seed", "design"), list(enumerate(["once", "repeated", "between"])))
def test_dropouts_previews_and_the_excluded_never_count_toward_balance(
    launched, bot, seed, design, recruiter
):
    settings = {"design": design, "conditions": TWO, "recruiter": recruiter, "seed": seed}
    study = launched(6, clips_per_judge=2, target=2, **settings)
    random, judges = Random(f"{seed}{recruiter}"), []

    def arrive():
        judge = bot()
        if judge.join(study.token, f"?PROLIFIC_PID={len(judges)}").status_code == 200:
            judges.append(judge)
            return judge

    def finish(judge):
        judge.send({})
        judge.finish()

    events = [
        finish,
        finish,
        lambda judge: judge.record.status == "active" and release_by_hand(judge.record, None),
        lambda judge: judge.record.withdrawn or decide(judge.record, None, "exclude", "Lax"),
        lambda judge: judge.record.withdrawn or decide(judge.record, None, "keep"),
        lambda judge: erase(judge.record),
        lambda judge: preview(study),
    ]
    for _ in range(20):
        arrive()
        random.choice(events)(random.choice(judges))
        if study.participants.filter(counted=True).count() == study.slots.count():
            counts = cell_counts(study)
            assert max(counts) - (min(counts) if len(counts) == 12 else 0) <= 1
    let_everyone_idle(study)
    while judge := arrive():
        judge.finish()
    assert judged_counts(study) == [2] * 12


@pytest.mark.parametrize("judges", [60, pytest.param(200, marks=pytest.mark.slow)])
def test_simultaneous_judges_with_dropouts_end_exactly_at_the_target(site, launched, judges):
    study = launched(10, conditions=["text", "audio"], clips_per_judge=2, target=judges // 10)
    assert study.judges_needed == judges
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    with httpx.Client(base_url=site.url, trust_env=False, timeout=120, limits=limits) as client:
        bots = crowd(study, lambda path, data: client.post(path, json=data))

    progress = study_progress(study)
    assert judged_counts(study) == [study.target] * 20
    assert progress.complete == judges
    assert len(bots) > 1.2 * judges and progress.dropout > 0.2 * judges
    stored = Trial.objects.exclude(verdict="").values_list("token", "verdict")
    assert {t.hex: v for t, v in stored} == {t: v for bot in bots for t, v in bot.said.items()}


@pytest.mark.parametrize("design", ["once", "repeated", "between"])
@pytest.mark.parametrize(("per_judge", "unused"), [(1, 1), (2, 3), (3, 4), (2, 5)])
def test_there_is_said_to_be_room_exactly_while_a_slot_can_be_had(
    launched, design, per_judge, unused
):
    settings = {"design": design, "clips_per_judge": per_judge, "target": 2}
    study = launched(5, conditions=TWO, **settings)
    omitted = set(study.stimuli.values_list("clip", flat=True)[:unused])
    for taken in range(study.judges_needed + 1):
        room, slot = has_room(study, taken, omitted), next_slot(study, omitted)
        assert room == bool(slot)
        if not slot:
            break
        study.participants.create(number=taken, identity=taken, slot=slot, counted=True)
    assert not slot
