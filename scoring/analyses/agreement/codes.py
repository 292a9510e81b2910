"""Agreement between annotators on their independent gesture codes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from annotation import ratings
from annotation.categories import Category, Codes
from annotation.categories import Kind as CategoryKind
from annotation.models import Assignment, Round, Source
from corpus.leaving_out import left_out_clips
from corpus.names import speaker_group
from projects.models import Project
from projects.refusal import Refusal
from scoring.analyses import revisions
from scoring.analyses.agreement.data import CODES, Rated
from scoring.analyses.kind import Kind
from scoring.analyses.rounds import (
    RoundSettings,
    assisted_left_out,
    biases,
    chosen_round,
    round_label,
    rounds_to_compare,
)
from scoring.analyses.sentences import listed, sentences
from scoring.stats.variables import Scale, Value, Variable

Coded = tuple[str, str, Codes]  # a clip's name, a rater's pseudonym, and their codes

_NO_CODES = "No clip has been coded yet. Start a coding round, or import codes."
_PRESENCE = Scale("nominal", ("Absent", "Present"))


def rated_codes(project: Project, round_: Round | None = None) -> Rated:
    """Of one round or, with none, of the rounds behind the final codes."""
    rounds = rounds_to_compare(project, round_)
    left_out = [] if round_ else assisted_left_out(project)
    found = _on_used_clips(project, rounds)
    if not found.codings:
        none = f"Nobody has finished a clip in “{round_}” yet." if round_ else _NO_CODES
        raise Refusal(f"{left_out[0]} There are no others." if left_out else none)
    clips = list(project.clips.order_by("pk").values_list("pk", "name", "speaker__code"))
    names = {pk: name for pk, name, _ in clips}
    pseudonyms = {pk: rater.pseudonym for pk, rater in found.raters.items()}
    warnings = [*biases(found.codings, rounds, pseudonyms), *left_out]
    return Rated(
        variables=_variables(found.categories, _coded(found, names)),
        words=CODES,
        source=sentences(_source(found, rounds), *warnings),
        speakers={name: speaker_group(who, name) for _, name, who in clips},
        warnings=warnings,
        machines={} if round_ else _machines(project, names),
        times=_times(found, rounds, names),
    )


def _on_used_clips(project: Project, rounds: Sequence[Round]) -> ratings.Independent:
    found = ratings.independent_codes(project, rounds)
    unused = set(left_out_clips(project).values_list("pk", flat=True))
    return replace(found, codings=[each for each in found.codings if each.clip not in unused])


def _times(
    found: ratings.Independent, rounds: Sequence[Round], names: Mapping[int, str]
) -> dict[str, dict[str, float]]:
    """An import knows only when it was imported."""
    coded_here = {each.pk for each in rounds if each.is_coded_here}
    times: dict[str, dict[str, float]] = {}
    for coding in found.codings:
        if coding.round in coded_here:
            own = times.setdefault(found.raters[coding.rater].pseudonym, {})
            own[names[coding.clip]] = coding.submitted_at.timestamp()
    return dict(sorted(times.items()))


def _coded(found: ratings.Independent, names: Mapping[int, str]) -> list[Coded]:
    return [(names[c.clip], found.raters[c.rater].pseudonym, c.codes) for c in found.codings]


def _variables(categories: Mapping[str, Category], coded: Iterable[Coded]) -> list[Variable]:
    """Each label of a multiple choice is a variable of its own: present or absent."""
    variables: dict[tuple[str, str], Variable] = {}
    for name, category in categories.items():
        if category.kind == CategoryKind.MULTIPLE:
            for label in category.levels:
                variables[name, label] = Variable(f"{name}: {label}", _PRESENCE)
        else:
            variables[name, ""] = Variable(name, _scale(category))
    for clip, rater, codes in coded:
        for name in filter(codes.__contains__, categories):
            for label, value in _values(categories[name], codes[name]):
                variables[name, label].add(clip, rater, value)
    return [variable for variable in variables.values() if variable.values]


def _scale(category: Category) -> Scale:
    if category.kind == CategoryKind.NUMBER:
        return Scale("interval")
    return Scale("ordinal" if category.kind == CategoryKind.ORDINAL else "nominal", category.levels)


def _values(category: Category, code: Any) -> list[tuple[str, Value]]:
    if category.kind != CategoryKind.MULTIPLE:
        return [("", code)]
    return [(label, _PRESENCE.levels[label in code]) for label in category.levels]


def _machines(project: Project, names: Mapping[int, str]) -> dict[str, list[Variable]]:
    rounds = list(project.rounds.filter(source=Source.MACHINE).order_by("pk"))
    if not rounds:
        return {}
    people = ratings.unassisted_rounds(project)
    found = _on_used_clips(project, rounds)
    final = ratings.final_codes(project, rounds=people)
    categories = ratings.categories_of([*people, *rounds])
    titles = {each.pk: each.name for each in rounds}
    by_machine: dict[str, list[Coded]] = {}
    for clip, rater, round_, codes, *_ in found.codings:
        theirs = final.codes.get(clip, {})
        if both := codes.keys() & theirs.keys():
            machine = f"{found.raters[rater].pseudonym} ({titles[round_]})"
            by_machine.setdefault(machine, []).extend(
                (names[clip], who, {name: given[name] for name in both})
                for who, given in ((machine, codes), ("Final code", theirs))
            )
    return {machine: _variables(categories, coded) for machine, coded in by_machine.items()}


def _source(found: ratings.Independent, rounds: Sequence[Round]) -> str:
    used = {coding.round for coding in found.codings}
    schemes = dict.fromkeys(str(each.scheme) for each in rounds if each.pk in used)
    return sentences(
        f"The scheme was {listed(schemes)}. Agreement was computed on the independent codes, "
        "before any reconciliation and without practice clips.",
        f"Codings flagged as uncodable were left out ({found.flagged:,})." if found.flagged else "",
        f"Where someone coded a clip in two rounds ({found.repeated:,}), the later was used, "
        "unless they had been shown its codes in between."
        if found.repeated
        else "",
    )


def _obstacle(project: Project) -> str:
    return "" if Assignment.objects.coded().filter(round__project=project).exists() else _NO_CODES


AGREEMENT = Kind(
    name="agreement",
    title=CODES.title,
    description="Observed agreement and kappa for each gesture category, and the labels that "
    "annotators confuse.",
    form=RoundSettings,
    gather=lambda project, parameters: rated_codes(project, chosen_round(project, parameters)),
    compute="scoring.analyses.agreement.compute.compute",
    watches=(revisions.CLIPS, revisions.CODES),
    omits_clips=True,
    refreshes=True,
    label=round_label,
    obstacle=_obstacle,
)
