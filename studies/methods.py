"""A study in sentences, for a methods paragraph."""

from collections.abc import Collection
from itertools import groupby, pairwise

from django.utils.text import get_text_list

from studies import exclusion, ratings
from studies.designs.order import RICHNESS
from studies.models import Condition, Design, Status, Study
from studies.recording.methods import recording_sentences


def method_sentences(study: Study, also: Collection[str] = ()) -> str:
    """The design, the procedure, and who was left out and why."""
    sentences = procedure_sentences(study)
    if study.is_recording:
        return " ".join(sentences)
    people = study.participants.with_status()
    if unfinished := people.filter(status=Status.ACTIVE, judged__gt=0).count():
        sentences.append(f"Judges who had not yet finished are included ({unfinished}).")
    if also:
        names = ", ".join(Status(status).label.lower() for status in also)
        sentences.append(f"Participants with these statuses were included on request: {names}.")
    if spared := _given_fewer(study, also):
        sentences.append(
            "Judges who began while a speaker was excluded from their recording study were not "
            f"given that speaker's clips ({spared})."
        )
    if rules := exclusion.stated_rules(study):
        sentences.append(f"The exclusion rules covered {'; '.join(rules)}.")
    if reasons := ratings.left_out(study, also):
        listed = "; ".join(f"{reason} ({number})" for reason, number in reasons.items())
        sentences.append(f"Participants left out: {listed}.")
    if unused := ratings.trials_left_out(study, also):
        listed = "; ".join(f"{reason} ({number})" for reason, number in unused.items())
        sentences.append(f"Trials of the remaining judges left out: {listed}.")
    return " ".join(sentences)


def procedure_sentences(study: Study) -> list[str]:
    if study.is_imported:
        return ["The judgments were collected elsewhere and imported."]
    if study.is_recording:
        return recording_sentences(study)
    conditions = get_text_list(list(study.condition_names), "and").lower()
    design = _rating_sentence(study) if study.is_rating else _design_sentence(study)
    sentences = [f"Clips were presented as {conditions}.", design]
    if made := study.stimuli.filter(practice=False, transcript__machine=True).count():
        sentences.append(f"Transcripts made by a speech model and not corrected: {made}.")
    if study.clips_per_judge == 1 and not study.is_rating:
        sentences.append("A judge was given one clip.")
    elif study.clips_per_judge and not study.is_rating:
        speakers = ", each from a different speaker" if study.one_clip_per_speaker else ""
        sentences.append(f"A judge was given up to {study.clips_per_judge} clips{speakers}.")
    if study.confidence:
        sentences.append("Confidence was rated from {} to {}.".format(*study.confidence))
    if study.conditions != ["text"]:
        replay = "could" if study.allow_replay or study.allow_seeking else "could not"
        sentences.append(f"Recordings {replay} be replayed.")
    if study.attention_checks:
        sentences.append(f"Attention checks per judge: {study.attention_checks}.")
    return sentences


def _given_fewer(study: Study, also: Collection[str]) -> int:
    """How many people got less than their slot holds. That outlasts an exclusion that is undone."""
    if not study.stimuli.filter(clip__started_at__isnull=False).exists():
        return 0
    shares = ratings.analysed_people(study, also).values_list("to_judge", "slot__cells")
    return sum(given < len(cells or ()) for given, cells in shares.iterator())


def _rating_sentence(study: Study) -> str:
    drawn = f" of {study.speaker_sample} drawn at random" if study.speaker_sample else ""
    most = study.clips_per_judge
    given = {None: "every speaker", 1: "one speaker"}.get(most, f"up to {most} speakers")
    return (
        f"Each rater was given {given}{drawn}, in random order, met a speaker's clips one after "
        "another, and then rated that speaker once."
    )


def _design_sentence(study: Study) -> str:
    if len(study.conditions) == 1:
        return "Each judge met a clip once."
    if study.design == Design.ONCE:
        return "Each judge met a clip once, and conditions were counterbalanced across judges."
    if study.design == Design.BETWEEN:
        return "Each judge was assigned to one condition."
    stages = [
        " and ".join(Condition(name).label.lower() for name in names)
        for _, names in groupby(sorted(study.conditions, key=RICHNESS.__getitem__), RICHNESS.get)
    ]
    rules = ", and its ".join(f"{first} before its {then}" for first, then in pairwise(stages))
    constraint = f" that put a clip's {rules}" if rules else ""
    return (
        f"Each judge rated each of their clips in every condition, in a random order{constraint}."
    )
