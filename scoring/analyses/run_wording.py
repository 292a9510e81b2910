"""What the report of any trained model says of its clips and folds."""

from collections.abc import Iterator

from projects.wording import counted
from scoring.analyses.findings import Result
from scoring.analyses.sentences import listed
from scoring.learning.choices import FEATURE_SETS, MODALITIES, Settings
from scoring.reports.structure import Note


def features_read(result: Result) -> str:
    return listed([FEATURE_SETS[name][1].lower() for name in result["features"]])


def tested_on(result: Result, aside: str = "") -> str:
    """`tested on 40 clips from 10 speakers in 5 folds, with no speaker in both…`."""
    speakers = f" from {result['speakers']:,} speakers" if result["speakers"] else ""
    unit = "speaker" if result["holdout"] != "clip" and result["speakers"] else "clip"
    apart = f"{unit} or topic" if result["holdout"] == "topic" else unit
    return (
        f"tested on {result['clips']:,} clips{aside}{speakers} in "
        f"{counted(result['folds'], 'fold')}, with no {apart} in both training and test"
    )


def across(settings: Settings, trained_on: str) -> str:
    sources = [f"the project {trained_on}"] * bool(trained_on)
    sources += [f"the topic {settings.train_topic}"] * bool(settings.train_topic)
    steps = [f"trained on {listed(sources)}"] * bool(sources)
    steps += [f"tested on the topic {settings.test_topic}"] * bool(settings.test_topic)
    return f"The model was {listed(steps)}. " if steps else ""


def copies_note(result: Result) -> Iterator[Note]:
    if count := result["seen_transcripts"]:
        yield Note(
            f"The transcript of {counted(count, 'scored clip')} is word for word that of a clip "
            "that trained its model. Remove copies, or give them the same speaker.",
            warning=True,
        )


def notes_on_features(result: Result) -> Iterator[Note]:
    if "gestures" in result["modalities"]:
        yield Note("The model reads gesture codes, not video, so it relies on whoever coded them.")
    yield from copies_note(result)
    if count := result["without_features"]:
        yield Note(f"Left out for having none of the features: {counted(count, 'clip')}.")
    if count := result["outside_topics"]:
        yield Note(f"Neither trained on nor scored, given their topic: {counted(count, 'clip')}.")
    for modality, count in result["modalities"].items():
        if count < result["clips"]:
            yield Note(
                f"{MODALITIES[modality].title} exist for {count:,} of the {result['clips']:,} "
                "clips. The others were scored from what they have."
            )


def speaker_notes(result: Result) -> Iterator[Note]:
    if missing := result["without_speaker"]:
        which = "The clips have" if missing == result["clips"] else f"{missing:,} of the clips have"
        yield Note(
            f"{which} no speaker, so speaker identity could not be controlled: each was taken to "
            "be a different person. If anyone is in several of them, the results are too good. "
            "Add a speaker column to the clips table.",
            warning=True,
        )


def holdout_notes(result: Result) -> Iterator[Note]:
    yield from speaker_notes(result)
    if result["holdout"] == "clip" and result["speakers"]:
        yield Note(
            "The same speakers were in training and test, so the model can score by recognising "
            "people. Hold out speakers to learn how it does on someone new.",
            warning=True,
        )
