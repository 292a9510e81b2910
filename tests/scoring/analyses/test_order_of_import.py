"""A result depends on the data and the seed, and not on the ids that the database gave out."""

import io
from random import Random

import pytest

from annotation.importing import ImportedCoding, store_imported
from annotation.schemes import create_scheme
from corpus.models import Clip, Speaker, Transcript
from corpus.outcomes.storing import Value, store_outcomes
from corpus.tables.writing import csv_chunks
from scoring.running import run_now
from studies.building import create_study, launch
from studies.imports.reading import read_judgments
from studies.imports.storing import store_judgments
from studies.simulation import simulate_judge
from tests.annotation_exchange.codes import category
from tests.factories import make_project
from tests.studies.test_scales import item

TRUTHS = ("truthful", "deceptive")
SPEAKERS = "Ann Bo Cy Di Ed Flo Gus Hal Ida Jo".split()
# Two clips for each speaker, and four of nobody known.
CLIPS = {f"clip {n:02}": (SPEAKERS[n % 10] if n < 20 else "") for n in range(24)}


def stored(slug, seed):
    """The same data every time. The seed orders each table's rows, and respells some speakers."""
    project, order = make_project(slug), Random(seed)

    def shuffled(rows):
        return order.sample(rows := list(rows), len(rows))

    people = {
        name: Speaker.objects.create(
            project=project, key=name.lower(), code=order.choice([name, name.lower()])
        )
        for name in shuffled(SPEAKERS)
    }
    clips, codings, judgments = {}, [], []
    for name in shuffled(CLIPS):
        draw, truth = Random(name), TRUTHS[int(name[-2:]) % 3 == 0]
        clips[name] = clip = Clip.objects.create(
            project=project, name=name, key=name, speaker=people.get(CLIPS[name]), truth=truth
        )
        Transcript.objects.create(clip=clip, text=" ".join(draw.choices("abcdefgh", k=9)))
        for rater in ("One", "Two"):
            span = {"label": draw.choice(["Up", "Up", "Down"]), "start": draw.randrange(300)}
            codings.append(
                ImportedCoding(clip.pk, rater, spans=[span | {"category": "Gaze", "end": 900}])
            )
        judgments += [
            [judge, name, condition, draw.choice(TRUTHS), draw.randint(1, 5)]
            for judge in "abcde"
            for condition in ("text", "full video")
        ]
    project.clips.point_at_newest("transcript")
    scheme = create_scheme(project, None, "Own", [category("Gaze", "Up|Down")])
    store_imported(project, None, "Codes", scheme, codings, timeline=True)
    values = (Value("Charm", Random(name).random(), each.pk) for name, each in people.items())
    store_outcomes(project, shuffled(values), "other", "a table")
    columns = ["judge", "clip", "condition", "verdict", "confidence"]
    file = io.BytesIO(b"".join(csv_chunks(columns, shuffled(judgments))))
    file.name = "judgments.csv"
    store_judgments(project, None, read_judgments(file))
    return project


def with_scales(project, kind):
    study = create_study(project, None, "Scales", kind=kind, conditions=["text"], seed=1)
    for key in "abc":
        item(study, key, stage="trial", scale="Charm")
    launch(study, None)
    closing = {"clips_missed": 0} if study.is_rating else {"verdict": "truthful"}
    for judge in range(4):

        def answer(trial, judge=judge):
            rated = study.is_rating and trial.clip.speaker
            clip = rated.key if rated else trial.clip.name
            draw, level = Random(f"{judge} {clip}"), Random(clip).randint(1, 3)
            return {"responses": {key: level + draw.randrange(3) for key in "abc"}, **closing}

        simulate_judge(study, answer)


def numbers(data, path=""):
    if path == "/clip_contributions":  # listed by the clips' ids
        return {}
    if isinstance(data, dict | list):
        parts = data.items() if isinstance(data, dict) else enumerate(data)
        return {k: v for key, part in parts for k, v in numbers(part, f"{path}/{key}").items()}
    return {path: data} if isinstance(data, float) else {}


def assert_alike(projects, kind, settings):
    first, second = (numbers(run_now(each, kind, settings).result) for each in projects)
    assert any(path.endswith("/low") for path in first)
    assert second == pytest.approx(first, abs=1e-6)


@pytest.fixture
def twins(db):
    return [stored(f"copy-{seed}", seed) for seed in (1, 2)]


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("agreement", {}),
        ("spans", {"end_at_last_span": True}),
        ("judges", {}),
        ("versus", {}),
        ("training", {"folds": 3}),
    ],
)
def test_the_same_data_stored_in_another_order_gives_the_same_figures(twins, kind, settings):
    assert_alike(twins, kind, settings)


@pytest.mark.parametrize("kind", ["judging", "rating"])
def test_so_do_scales_and_raters(twins, kind):
    for project in twins:
        with_scales(project, kind)
    assert_alike(twins, "scales", {})
    if kind == "rating":
        assert_alike(twins, "outcomes", {"folds": 3})
        assert_alike(twins, "raters", {})
