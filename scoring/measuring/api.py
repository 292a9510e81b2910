from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.tables.downloads import table_download
from jobs.api import or_deferred
from projects.api.base import ProjectAPI
from projects.api.forms import schema_of, valid_form
from scoring.measuring import batches, cache
from scoring.measuring.forms import StepsForm
from scoring.measuring.steps import step_named
from scoring.models import Measurement


class ProblemSerializer(serializers.Serializer):
    clip = serializers.CharField()
    state = serializers.CharField(help_text="failed, or missing if the recording gave nothing")
    reason = serializers.CharField()
    alike = serializers.IntegerField(help_text="How many clips have this reason.")


class StepStatusSerializer(serializers.Serializer):
    name = serializers.CharField(source="step.name")
    title = serializers.CharField(source="step.title")
    obstacle = serializers.CharField(source="step.obstacle")
    clips = serializers.IntegerField(help_text="Those that the step applies to.")
    measured = serializers.IntegerField(source="counts.measured")
    missing = serializers.IntegerField(source="counts.missing")
    failed = serializers.IntegerField(source="counts.failed")
    active = serializers.IntegerField(source="counts.active")
    due = serializers.IntegerField(source="counts.due")
    problem_count = serializers.IntegerField(help_text="Missing and failed together.")
    problems = ProblemSerializer(
        many=True,
        help_text=f"At most {batches.NAMED_PROBLEMS}: the first {batches.NAMED_PER_REASON} clips "
        "of each reason, the commonest reason first.",
    )


class StepsSerializer(serializers.Serializer):
    steps = StepStatusSerializer(many=True)


class MeasurementSerializer(serializers.ModelSerializer):
    clip = serializers.CharField(source="recording.clip.name")

    class Meta:
        model = Measurement
        fields = ["clip", "version", "settings", "values", "facts", "missing", "measured_at"]


class Steps(ProjectAPI):
    @extend_schema(summary="See how far each measuring step has come", responses=StepsSerializer)
    def get(self, request: Request) -> Response:
        statuses = batches.statuses(self.project)
        return Response(StepsSerializer({"steps": statuses}).data)

    @extend_schema(
        summary="Measure the recordings that are not yet measured",
        request=schema_of(StepsForm),
        responses=or_deferred(StepsSerializer),
    )
    def post(self, request: Request) -> Response:
        form = valid_form(request, StepsForm)
        batches.start(self.project, self.membership.user, form.cleaned_data["steps"])
        return self.get(request)


class Stop(ProjectAPI):
    @extend_schema(summary="Stop measuring", request=None, responses=or_deferred({204: None}))
    def post(self, request: Request) -> Response:
        batches.stop(self.project, self.membership.user)
        return Response(status=204)


class Measurements(ProjectAPI):
    @extend_schema(summary="List a step's measurements", responses=MeasurementSerializer(many=True))
    def get(self, request: Request, step: str) -> Response:
        rows = cache.current(self.project, step_named(step).name).select_related("recording__clip")
        return self.paged(rows.order_by("recording__current_of__key"), MeasurementSerializer)


class Table(ProjectAPI):
    @extend_schema(
        summary="Download a step's numbers as csv or xlsx",
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, step: str, suffix: str) -> HttpResponseBase:
        found = cache.values_table(self.project, step_named(step).name)
        return table_download(self.membership, step, suffix, *found)
