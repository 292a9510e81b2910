from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from jobs import queue
from jobs.models import Job, State
from projects.api.base import ProjectAPI


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "title", "state", "progress", "message", "created_at", "finished_at"]


class OneJobSerializer(JobSerializer):
    outcome = serializers.SerializerMethodField(
        help_text="Of an action that was deferred and is done: its `page`, and any `detail` or new "
        "record's `id`."
    )

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "outcome"]

    def get_outcome(self, job: Job) -> dict[str, Any] | None:
        return job.result if job.is_errand and job.state == State.DONE else None


def or_deferred(responses: Any) -> dict[int, Any]:
    """The `responses` of an endpoint whose action is an errand."""
    deferred = OpenApiResponse(JobSerializer, "It touches many records, so this job will do it.")
    return (responses if isinstance(responses, dict) else {200: responses}) | {202: deferred}


class Jobs(ProjectAPI):
    @extend_schema(summary="List jobs, newest first", responses=JobSerializer(many=True))
    def get(self, request: Request) -> Response:
        jobs = self.project.jobs.defer("arguments", "result").order_by("-pk")
        return self.paged(jobs, JobSerializer)


class OneJob(ProjectAPI):
    @extend_schema(summary="Read a job's state", responses=OneJobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        return Response(OneJobSerializer(get_object_or_404(self.project.jobs, pk=job_id)).data)


class Cancel(ProjectAPI):
    @extend_schema(summary="Cancel a job", request=None, responses={204: None})
    def post(self, request: Request, job_id: int) -> Response:
        queue.cancel(get_object_or_404(self.project.jobs, pk=job_id), self.membership.user)
        return Response(status=204)


class Retry(ProjectAPI):
    @extend_schema(summary="Try a job again", request=None, responses={204: None})
    def post(self, request: Request, job_id: int) -> Response:
        queue.retry(get_object_or_404(self.project.jobs, pk=job_id), self.membership.user)
        return Response(status=204)
