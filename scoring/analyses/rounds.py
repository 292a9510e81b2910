"""For every report on annotators' agreement: which rounds it compares, and what may flatter it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django import forms
from django.db.models import Q

from annotation.models import Assignment, Round, Source
from annotation.ratings import Coding, SpanCoding, unassisted_rounds
from projects.models import Project
from projects.refusal import Refusal
from projects.wording import counted
from scoring.analyses.kind import Parameters, SettingsForm
from scoring.analyses.sentences import listed


class RoundSettings(SettingsForm):
    round = forms.ModelChoiceField(
        Round.objects.none(),
        required=False,
        empty_label="Every round that counts towards the final codes",
        help_text="Agreement uses the codes as each annotator gave them, before reconciliation.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        rounds = self.project.rounds.exclude(source=Source.MACHINE).order_by("-pk")
        self.fields["round"].queryset = rounds  # type: ignore[attr-defined]


def chosen_round(project: Project, parameters: Parameters) -> Round | None:
    round_ = project.rounds.filter(pk=parameters["round"] or 0).first()
    if parameters["round"] and round_ is None:
        raise Refusal("That round has been deleted.")
    return round_


def round_label(project: Project, parameters: Parameters) -> str:
    return str(
        project.rounds.filter(pk=parameters["round"] or 0).first() or "All rounds that count"
    )


def biases(
    codings: Sequence[Coding] | Sequence[SpanCoding],
    rounds: Iterable[Round],
    pseudonyms: Mapping[int, str],
) -> Iterator[str]:
    def who(flag: str) -> str:
        flagged = {(each.rater, each.clip) for each in codings if getattr(each, flag)}
        clips = Counter(rater for rater, _ in sorted(flagged))
        return listed(f"{pseudonyms[pk]} ({counted(n, 'clip')})" for pk, n in clips.items())

    if sighted := who("could_see_truth"):
        yield f"Not blind: {sighted} coded in a role that could see each clip's truth."
    if primed := who("saw_codes"):
        yield (
            f"Not independent: {primed} had been shown codes of the same clips, in practice, in "
            "reconciliation, as suggestions or as a label's example. That can raise agreement."
        )
    imports = {each.pk: f"“{each}”" for each in rounds if each.source == Source.IMPORTED}
    coded_here = {each.clip for each in codings if each.round not in imports}
    if beside := {each.round for each in codings if each.clip in coded_here} & imports.keys():
        yield (
            f"The imported codes of {listed(imports[pk] for pk in sorted(beside))} count here as "
            "another annotator's. For agreement among your own annotators, choose their round."
        )


def assisted_left_out(project: Project) -> list[str]:
    rounds = Q(round__project=project, round__source=Source.ASSISTED, round__feeds_final=True)
    count = Assignment.objects.coded().filter(rounds).count()
    return [f"Codings made with a machine's suggestions were left out ({count:,})."] * bool(count)


def rounds_to_compare(project: Project, chosen: Round | None) -> list[Round]:
    """People who were shown the same suggestions agree for that reason, so they never count."""
    if chosen and chosen.source == Source.ASSISTED:
        raise Refusal(
            f"The annotators of “{chosen}” were shown a machine's suggestions, so their codes are "
            "not independent and have no agreement."
        )
    return [chosen] if chosen else unassisted_rounds(project)
