from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import RedirectView, TemplateView

from demeanor import health
from demeanor.not_found import not_found
from demeanor.schema import Schema

APPS = ["projects", "jobs", "corpus", "annotation", "studies", "scoring", "workflow"]

handler404 = not_found
handler500 = health.server_error

urlpatterns = [
    *(path("", include(f"{app}.urls")) for app in APPS),
    path("health/live/", health.live, name="live"),
    path("health/ready/", health.ready, name="ready"),
    path("api/schema/", Schema.as_view(), name="api-schema"),
    path("api/", TemplateView.as_view(template_name="api.html"), name="api-docs"),
    path(
        "favicon.ico",
        login_not_required(RedirectView.as_view(url="/static/icon.svg")),
        name="favicon",
    ),
]
