"""Telling a caller that a worker has taken over what they asked for."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse

from jobs import errands
from jobs.api import JobSerializer
from projects.middleware import Handler


class ErrandMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with errands.at(errands.IN_REQUEST):
            return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, errands.Deferred):
            return None
        job = error.job
        if request.path.startswith("/api/"):
            headers = {"Location": reverse("api-job", args=[job.project.slug, job.pk])}
            return JsonResponse(JobSerializer(job).data, status=202, headers=headers)
        return redirect("errand", job.project.slug, job.pk)
