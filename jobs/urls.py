from django.urls import include, path

from jobs import api, views

pages = [
    path("", views.jobs, name="jobs"),
    path("<int:job_id>/", views.progress, name="job-progress"),
    path("<int:job_id>/wait/", views.errand, name="errand"),
    path("<int:job_id>/cancel/", views.cancel, name="cancel-job"),
    path("<int:job_id>/retry/", views.retry, name="retry-job"),
]

endpoints = [
    path("", api.Jobs.as_view(), name="api-jobs"),
    path("<int:job_id>/", api.OneJob.as_view(), name="api-job"),
    path("<int:job_id>/cancel/", api.Cancel.as_view(), name="api-cancel-job"),
    path("<int:job_id>/retry/", api.Retry.as_view(), name="api-retry-job"),
]

urlpatterns = [
    path("p/<slug:slug>/jobs/", include(pages)),
    path("api/projects/<slug:slug>/jobs/", include(endpoints)),
]
