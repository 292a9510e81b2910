from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.names import name_key
from jobs.api import JobSerializer
from jobs.models import Job
from projects.api.base import ProjectAPI
from projects.api.forms import schema_of, valid_form
from projects.refusal import Conflict
from scoring import downloads, running
from scoring.analyses.registry import KINDS
from scoring.cells import clips_behind
from scoring.freshness import Revisions, is_stale
from scoring.models import Analysis, Prediction
from scoring.reports.outlines import json_chunks

FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


class KindSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    obstacle = serializers.CharField(help_text="Why it cannot run yet; empty if it can.")
    settings = serializers.DictField(help_text="Each setting's default, help and choices.")


class AnalysisSerializer(serializers.ModelSerializer):
    stale = serializers.SerializerMethodField()

    class Meta:
        model = Analysis
        fields = ["stale", *downloads.RECORD]

    def get_stale(self, analysis: Analysis) -> bool:
        return self.context["view"].revisions.outran(analysis)


class RecordSerializer(AnalysisSerializer):
    result = serializers.JSONField()
    report = serializers.JSONField()

    class Meta:
        model = Analysis
        fields = ["stale", *downloads.RECORD, "result", "report"]


class RunSerializer(JobSerializer):
    analysis = serializers.SerializerMethodField(help_text="Its id, once the state is `done`.")

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "analysis"]

    def get_analysis(self, job: Job) -> int | None:
        return running.analysis_id(job)


class PredictionSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="clip.name")
    measured_error = serializers.SerializerMethodField(
        help_text="The share of clips of known truth that this model got wrong, with its interval."
    )

    class Meta:
        model = Prediction
        fields = ["clip", "name", "model", "score", "label", "measured_error"]

    def get_measured_error(self, prediction: Prediction) -> dict[str, Any] | None:
        return prediction.analysis.result_outline.get("error")


class Kinds(ProjectAPI):
    pagination_class = None

    @extend_schema(summary="List the analyses that can be run", responses=KindSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response([self._described(name) for name in KINDS])

    def _described(self, name: str) -> dict[str, Any]:
        kind = KINDS[name]
        settings = {
            field.name: {
                "default": field.value(),
                "help": field.help_text or field.label,
                "choices": {
                    str(key): str(text) for key, text in getattr(field.field, "choices", [])
                },
            }
            for field in kind.form(project=self.project, user=self.membership.user)
        }
        details = {"obstacle": kind.obstacle(self.project), "settings": settings}
        return KindSerializer(vars(kind) | details).data


class Start(ProjectAPI):
    @extend_schema(
        summary="Start an analysis",
        description="Settings left out take their defaults. Send a file as multipart form data.",
        parameters=[OpenApiParameter("kind", enum=list(KINDS), location="path")],
        request=PolymorphicProxySerializer(
            "AnalysisSettings", [schema_of(kind.form) for kind in KINDS.values()], None
        ),
        responses={202: RunSerializer},
    )
    def post(self, request: Request, kind: str) -> Response:
        if kind not in KINDS:
            raise Http404
        form = valid_form(
            request, KINDS[kind].form, project=self.project, user=self.membership.user
        )
        return Response(RunSerializer(running.submit(KINDS[kind], form)).data, status=202)


class OneRun(ProjectAPI):
    @extend_schema(summary="Follow a started analysis", responses=RunSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        return Response(
            RunSerializer(get_object_or_404(running.runs(self.project), pk=job_id)).data
        )


class Analyses(ProjectAPI):
    @extend_schema(
        summary="List analyses, newest first",
        operation_id="analyses_list",
        responses=AnalysisSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        self.revisions = Revisions(self.project)
        return self.paged(self.project.analyses.brief(), AnalysisSerializer)


class OneAnalysis(ProjectAPI):
    @extend_schema(summary="Read an analysis with its result", responses=RecordSerializer)
    def get(self, request: Request, analysis_id: int) -> StreamingHttpResponse:
        analysis = downloads.opened(self.project, analysis_id)
        record = json_chunks(downloads.record_of(analysis, is_stale(analysis)))
        return StreamingHttpResponse(record, content_type="application/json")


class Rerun(ProjectAPI):
    @extend_schema(summary="Run it on today's data", request=None, responses={202: RunSerializer})
    def post(self, request: Request, analysis_id: int) -> Response:
        analysis = get_object_or_404(self.project.analyses.brief(), pk=analysis_id)
        job = running.rerun(analysis, self.membership.user)
        return Response(RunSerializer(job).data, status=202)


class Predictions(ProjectAPI):
    @extend_schema(
        summary="List held-out predictions",
        parameters=[OpenApiParameter("search", description="Part of a clip's name.")],
        responses=PredictionSerializer(many=True),
    )
    def get(self, request: Request, analysis_id: int) -> Response:
        predictions = downloads.opened(self.project, analysis_id).predictions.all()
        if search := name_key(request.query_params.get("search", "").replace("\0", "")):
            predictions = predictions.filter(clip__key__contains=search)
        return self.paged(predictions.select_related("clip").order_by("pk"), PredictionSerializer)


class Download(ProjectAPI):
    @extend_schema(
        summary="Download the whole report",
        description="202 means that a worker is making the file: ask again in a second.",
        parameters=[OpenApiParameter("name", enum=list(downloads.FORMATS), location="path")],
        responses={**FILE, 202: JobSerializer},
    )
    def get(self, request: Request, analysis_id: int, name: str) -> HttpResponseBase:
        analysis = downloads.opened(self.project, analysis_id)
        made = downloads.report_download(self.membership, analysis, name)
        if not isinstance(made, Job):
            return made
        if made.stopped:
            raise Conflict(
                f"Job {made.pk} did not make this file; retry it. {made.message}".strip()
            )
        return Response(JobSerializer(made).data, status=202, headers={"Retry-After": "1"})


class Table(ProjectAPI):
    @extend_schema(summary="Download one table as CSV, counting from 1", responses=FILE)
    def get(self, request: Request, analysis_id: int, number: int) -> HttpResponseBase:
        analysis = downloads.opened(self.project, analysis_id)
        return downloads.table_download(self.membership, analysis, number)


class Cell(ProjectAPI):
    @extend_schema(summary="List the clips behind a cell", responses=OpenApiTypes.OBJECT)
    def get(
        self, request: Request, analysis_id: int, number: int, row: int, column: int
    ) -> Response:
        cell, clips = clips_behind(downloads.opened(self.project, analysis_id), number, row, column)
        listed = [{"name": name, "id": clip and clip.pk} for name, clip in clips]
        return Response({"title": cell.title, "count": cell.count, "clips": listed})
