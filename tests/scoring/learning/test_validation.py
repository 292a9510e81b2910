from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from projects.refusal import Refusal
from scoring.learning.choices import Settings
from scoring.learning.dataset import Example
from scoring.learning.description import describe_run
from scoring.learning.folds import make_folds
from scoring.learning.performance import Yardstick
from scoring.learning.plans import plan
from scoring.learning.shuffles import shuffled
from scoring.learning.training import train
from tests.scoring.learning.corpora import simulated

some_clips = st.lists(
    st.builds(
        Example,
        name=st.just("clip"),
        deceptive=st.sampled_from([True, False, None]),
        speaker=st.sampled_from(["", *"abcdef"]),
        topic=st.sampled_from("xyz"),
    ),
    min_size=2,
    max_size=30,
).map(lambda clips: [replace(clip, name=f"c{row}") for row, clip in enumerate(clips)])


@given(some_clips, st.sampled_from(["speaker", "clip", "topic"]), st.sampled_from([None, 2, 5]))
def test_each_clip_is_tested_once_and_apart_from_its_group(clips, holdout, count):
    assume(len({clip.topic for clip in clips}) > 1)
    folds = make_folds(clips, Settings(holdout=holdout, folds=count))
    assert sorted(row for fold in folds for row in fold.test) == list(range(len(clips)))
    for fold in folds:
        trained, tested = ([clips[row] for row in rows] for rows in (fold.train, fold.test))
        assert not set(fold.train) & set(fold.test)
        assert all(clip.deceptive is not None for clip in trained)
        if holdout != "clip":
            assert {c.speaker for c in trained} & {c.speaker for c in tested} <= {""}
        if holdout == "topic":
            assert not {c.topic for c in trained} & {c.topic for c in tested}


def sides(clips, **settings):
    folds = make_folds(clips, Settings(**settings))
    return [tuple([clips[row] for row in rows] for rows in (f.train, f.test)) for f in folds]


@pytest.mark.parametrize("settings", [{"train_topic": "work"}, {"test_topic": "home"}])
def test_across_topics_speakers_are_still_held_out(settings):
    folds = sides(simulated(6).clips, **settings)
    assert len(folds) == 6
    for trained, tested in folds:
        assert ({c.topic for c in trained}, {c.topic for c in tested}) == ({"work"}, {"home"})
        assert not {c.speaker for c in trained} & {c.speaker for c in tested}


def test_across_projects_only_borrowed_clips_train_and_shared_speakers_are_held_out():
    clips = [*simulated(5).clips, *(replace(c, borrowed=True) for c in simulated(2).clips)]
    folds = sides(clips)
    assert sorted(len(tested) for _, tested in folds) == [4, 4, 12]
    for trained, tested in folds:
        assert all(c.borrowed for c in trained) and not any(c.borrowed for c in tested)
        assert not {c.speaker for c in trained} & {c.speaker for c in tested}


def test_across_projects_a_model_reads_only_what_both_have():
    lent = [replace(c, borrowed=True, speaker=f"x{c.speaker}") for c in simulated(4).clips]
    uncoded = [replace(clip, codes={}) for clip in simulated(4, seed=1).clips]
    both = replace(simulated(), clips=[*uncoded, *lent])
    assert list(plan(both, Settings()).settings.features) == ["unigrams", "bigrams"]
    with pytest.raises(Refusal, match="no clip in this project has final gesture codes"):
        plan(both, Settings(features=["unigrams", "hands"]))


def two_projects(here, there):
    """Each side's clips, with the fields that are given for it."""
    own = [replace(clip, **here(clip)) for clip in simulated(4, seed=1).clips]
    lent = [
        replace(c, borrowed=True, speaker=f"x{c.speaker}", **there(c)) for c in simulated(4).clips
    ]
    return replace(simulated(), clips=[*own, *lent])


def coded(*names):
    return lambda clip: {"codes": {name: clip.codes[name] for name in names}}


def test_across_projects_a_category_that_one_lacks_is_not_read():
    both = two_projects(coded("Face"), coded("Face", "Gaze", "Hands"))
    [block] = plan(both, Settings(features=["gestures"])).blocks
    assert {name.partition(":")[0] for name in block.names} == {"Face"}
    with pytest.raises(Refusal, match="no hand gestures in common"):
        plan(both, Settings(features=["facial", "hands"]))


def test_across_projects_other_schemes_and_other_channels_are_not_said_to_be_read():
    def measured(name):
        return lambda clip: {"codes": {}, "measures": {"signals": {name: clip.key}}}

    for here, there in ((coded("Face"), coded("Gaze")), (measured("pulse"), measured("breath"))):
        run = describe_run(plan(two_projects(here, there), Settings()))
        assert (run["features"], list(run["modalities"])) == (["unigrams", "bigrams"], ["text"])


def test_a_fold_that_scores_only_clips_of_unknown_truth_is_not_reported():
    unknown = Example("new", None, speaker="newcomer", transcript="w1 w2")
    experiment = plan(replace(simulated(), clips=[*simulated(5).clips, unknown]), Settings())
    assert (len(experiment.folds), describe_run(experiment)["folds"]) == (6, 5)


def test_within_one_topic_speakers_are_held_out():
    folds = sides(simulated(6).clips, train_topic="home", test_topic="home")
    assert [(len(trained), len(tested)) for trained, tested in folds] == [(10, 2)] * 6
    assert {c.topic for trained, tested in folds for c in (*trained, *tested)} == {"home"}


def test_a_lender_without_topics_can_be_tested_on_one_topic():
    lent = [replace(c, borrowed=True, topic="", speaker="x") for c in simulated(3).clips]
    [(trained, tested)] = sides([*simulated(5).clips, *lent], test_topic="home")
    assert (trained, {c.topic for c in tested}) == (lent, {"home"})


@pytest.mark.parametrize("settings", [{"holdout": "clip"}, {}])
def test_a_clip_that_is_in_both_projects_never_trains_its_own_model(settings):
    own = [replace(clip, speaker="") for clip in simulated(2).clips]
    folds = sides([*own, *(replace(clip, borrowed=True) for clip in own)], **settings)
    assert len(folds) == 8
    for trained, tested in folds:
        assert not {c.name for c in trained} & {c.name for c in tested}


def test_many_speakers_are_held_out_in_ten_folds():
    assert [len(sides(simulated(count).clips)) for count in (70, 71)] == [70, 10]


@given(some_clips, st.integers(0, 99))
def test_a_shuffle_keeps_how_mixed_each_speaker_is(clips, seed):
    truths = np.array([clip.deceptive for clip in clips], float)
    speakers = np.unique([clip.speaker for clip in clips], return_inverse=True)[1]

    def mixtures(version):
        return [
            sorted(Counter(version[(speakers == s) & (truths >= 0)]).values()) for s in range(7)
        ]

    versions = np.array(list(shuffled(truths, speakers, 5, seed))).T
    np.testing.assert_array_equal(versions[:, 0], truths)
    for version in versions.T:
        assert mixtures(version) == mixtures(truths)
        assert (np.isnan(version) == np.isnan(truths)).all()


def test_shuffles_reach_every_arrangement():
    versions = np.array(
        list(shuffled(np.array([1.0, 1, 0, 0, 1]), np.array([0, 0, 1, 2, 2]), 99, 0))
    ).T
    assert {"".join(f"{truth:.0f}" for truth in version) for version in versions.T} == {
        "11001",
        "11010",
        "00101",
        "00110",
    }


def only_s0_lies(clip):
    return replace(clip, deceptive=clip.speaker == "s0")


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (lambda c: c if c.key < 5 else None, {}, "Too few clips: there are 2 deceptive and 3"),
        (lambda c: None, {}, "Too few clips: there are 0 deceptive and 0"),
        (lambda c: replace(c, deceptive=True), {}, "All the clips have the same truth"),
        (lambda c: replace(c, speaker="Ann"), {}, "come from one speaker"),
        (only_s0_lies, {}, "When the speaker s0 is held out, no deceptive clip is left"),
        (lambda c: replace(c, transcript=" ... ", codes={}), {}, "missing or empty"),
        (lambda c: replace(c, transcript=""), {"features": ["bigrams"]}, "bigrams is empty"),
        (
            lambda c: replace(c, codes={"Face": ["a"]}),
            {"features": ["facial", "hands"]},
            "hands is",
        ),
        (lambda c: replace(c, transcript=f"x{c.key}", codes={}), {}, "no word occurs often enough"),
        (lambda c: replace(c, topic="work"), {"holdout": "topic"}, "at least two topics"),
        (lambda c: c, {"train_topic": "golf"}, "“golf”. The topics to choose from: home, work"),
        (lambda c: c, {"train_topic": "work", "test_topic": "work", "holdout": "topic"}, "two top"),
        (lambda c: replace(c, topic="work"), {"train_topic": "work"}, "at least two topics"),
        (
            lambda c: replace(c, topic=c.topic if c.key < 4 else "home"),
            {"train_topic": "work"},
            "1 deceptive and 1 truthful clips to train on",
        ),
    ],
)
def test_refusals(change, settings, message):
    dataset = simulated(6)
    dataset = replace(dataset, clips=list(filter(None, map(change, dataset.clips))))
    with pytest.raises(Refusal, match=message):
        train(dataset, Settings(**settings), lambda done, message: None)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.booleans(), st.integers(0, 3)), max_size=20))
def test_pairs_within_speakers_are_counted_as_by_hand_with_ties(rows):
    rows = [("a", True, 1), ("a", False, 1), *rows]
    clips = [Example(str(place), lie, who) for place, (who, lie, _) in enumerate(rows)]
    won = [
        (np.sign(score - other) + 1) / 2
        for who, lie, score in rows
        for whose, lied, other in rows
        if who == whose and lie and not lied
    ]
    found = Yardstick(clips, 1).within_speakers(np.array([score / 3 for *_, score in rows]))
    assert found["auc"]["value"] == pytest.approx(np.mean(won))
