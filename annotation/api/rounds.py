from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import progress, rounds
from annotation.changes import Change
from annotation.forms import CodingsFilterForm, RoundForm
from annotation.models import Assignment, Round
from annotation.overlap import describe_plan
from jobs.api import or_deferred
from projects.api.base import COUNTS, ProjectAPI
from projects.api.forms import schema_of, valid_filters, valid_form
from projects.deleting import ConfirmationForm


class CodingProgressSerializer(serializers.Serializer):
    rounds = serializers.IntegerField(help_text="Imports are not counted.")
    done = serializers.IntegerField(help_text="Codings finished in those rounds.")
    total = serializers.IntegerField()
    coded = serializers.IntegerField(help_text="Clips with a code that counts.")
    final = serializers.IntegerField(help_text="Of those, clips with no open disagreement.")
    disputed = serializers.IntegerField()
    disagreements = serializers.IntegerField(help_text="Counted by clip and category.")
    problem = serializers.CharField(help_text="Why there can be no final codes, if so.")


class RoundSerializer(serializers.ModelSerializer):
    done = serializers.IntegerField()
    total = serializers.IntegerField()

    class Meta:
        model = Round
        fields = (
            "id name scheme source feeds_final closed silent timeline joint seed coders_per_shared "
            "pass_mark suggester created_at done total"
        ).split()


class SeatProgressSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="seat.pk")
    member = serializers.IntegerField(source="seat.rater.member_id")
    name = serializers.CharField(source="seat.rater.name")
    pseudonym = serializers.CharField(source="seat.rater.pseudonym")
    stage = serializers.CharField(help_text="practice, coding, waiting, finished or left")
    practice_scores = serializers.ListField(source="seat.scores", child=serializers.IntegerField())
    done = serializers.IntegerField(source="seat.finished")
    total = serializers.IntegerField(source="seat.total")
    flagged = serializers.IntegerField()
    held = serializers.IntegerField()
    median_seconds = serializers.FloatField(allow_null=True)
    last_submitted = serializers.DateTimeField(allow_null=True)


class RoundProgressSerializer(serializers.Serializer):
    round = RoundSerializer()
    clips = serializers.IntegerField()
    shared = serializers.IntegerField()
    shared_done = serializers.IntegerField()
    held = serializers.IntegerField()
    flagged = serializers.IntegerField()
    already_seen = serializers.IntegerField(
        help_text="Codings by someone who had been shown codes of the clip."
    )
    median_seconds = serializers.FloatField(allow_null=True)
    annotators = SeatProgressSerializer(source="seats", many=True)


class RoundCodingSerializer(serializers.ModelSerializer):
    clip_name = serializers.CharField(source="clip.name")
    annotator = serializers.CharField(source="rater.name")

    class Meta:
        model = Assignment
        fields = "clip clip_name annotator state locked seconds note submitted_at".split()


DONE = inline_serializer("RoundChanged", {"detail": serializers.CharField()})


class CodingProgress(ProjectAPI):
    @extend_schema(summary="Read how far coding has got", responses=CodingProgressSerializer)
    def get(self, request: Request) -> Response:
        return Response(CodingProgressSerializer(progress.project_progress(self.project)).data)


class RoundAPI(ProjectAPI):
    def round(self, round_id: int) -> Round:
        return get_object_or_404(self.project.rounds, pk=round_id)

    def described(self, round_id: int, status: int = 200) -> Response:
        round_ = get_object_or_404(progress.listed_rounds(self.project), pk=round_id)
        found = {"round": round_, **vars(progress.round_progress(round_))}
        return Response(RoundProgressSerializer(found).data, status=status)


class Rounds(RoundAPI):
    @extend_schema(summary="List rounds and imports", responses=RoundSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(progress.listed_rounds(self.project), RoundSerializer)

    @extend_schema(
        summary="Create a round",
        request=schema_of(RoundForm),
        responses=or_deferred({201: RoundProgressSerializer}),
    )
    def post(self, request: Request) -> Response:
        form = valid_form(request, RoundForm, project=self.project)
        round_ = rounds.create_round(self.project, self.membership.user, **form.cleaned_data)
        return self.described(round_.pk, status=201)


class PlanRound(ProjectAPI):
    @extend_schema(
        summary="Describe the round that these settings would make, and store nothing",
        request=schema_of(RoundForm),
        responses=DONE,
    )
    def post(self, request: Request) -> Response:
        form = valid_form(request, RoundForm, project=self.project)
        return Response({"detail": describe_plan(self.project, **form.cleaned_data)})


class OneRound(RoundAPI):
    @extend_schema(summary="Read a round and its progress", responses=RoundProgressSerializer)
    def get(self, request: Request, round_id: int) -> Response:
        return self.described(round_id)


class Codings(RoundAPI):
    @extend_schema(
        summary="List who has which clip, with times and flags",
        parameters=[schema_of(CodingsFilterForm)],
        responses=RoundCodingSerializer(many=True),
    )
    def get(self, request: Request, round_id: int) -> Response:
        round_ = self.round(round_id)
        filters = valid_filters(request, CodingsFilterForm, round_=round_)
        return self.paged(progress.find_codings(round_, **filters), RoundCodingSerializer)


class DeleteRound(RoundAPI):
    @extend_schema(summary="Count what deleting a round would remove", responses=COUNTS)
    def get(self, request: Request, round_id: int) -> Response:
        return Response(rounds.contents_of(self.round(round_id)))

    @extend_schema(
        summary="Delete a round. Once it has finished work, only an admin may",
        request=schema_of(ConfirmationForm),
        responses=or_deferred({204: None}),
    )
    def post(self, request: Request, round_id: int) -> Response:
        round_ = self.round(round_id)
        form = valid_form(request, ConfirmationForm)
        rounds.delete_round(round_, self.membership, **form.cleaned_data)
        return Response(status=204)


def endpoint_for(change: Change) -> type[RoundAPI]:
    class ChangeRound(RoundAPI):
        @extend_schema(
            summary=change.title,
            description=change.explanation,
            request=schema_of(change.form),
            responses=or_deferred(DONE),
        )
        def post(self, request: Request, round_id: int) -> Response:
            round_ = self.round(round_id)
            form = valid_form(request, change.form, round_=round_)
            return Response({"detail": change.make(round_, self.membership.user, form)})

    return ChangeRound
