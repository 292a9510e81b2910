from django.urls import path

from corpus.outcomes import api, views

TABLE, IMPORT = "tables/<str:layout>.<str:suffix>", "imports/<uuid:upload_id>/"

pages = [
    path("", views.outcomes, name="outcomes"),
    path("<int:outcome_id>/", views.one_outcome, name="outcome"),
    path("<int:outcome_id>/delete/", views.delete, name="delete-outcome"),
    path(TABLE, views.download, name="outcomes-table"),
    path("imports/", views.new_import, name="import-outcomes"),
    path(IMPORT, views.one_import, name="outcome-import"),
    path(f"{IMPORT}again/", views.read_again, name="reread-outcome-import"),
    path(f"{IMPORT}discard/", views.discard, name="discard-outcome-import"),
]

endpoints = [
    path("", api.Outcomes.as_view(), name="api-outcomes"),
    path("<int:outcome_id>/values/", api.OutcomeValues.as_view(), name="api-outcome-values"),
    path("<int:outcome_id>/delete/", api.OutcomeDeletion.as_view(), name="api-delete-outcome"),
    path(TABLE, api.OutcomesTable.as_view(), name="api-outcomes-table"),
    path("imports/", api.OutcomeImports.as_view(), name="api-outcome-imports"),
    path(IMPORT, api.OneOutcomeImport.as_view(), name="api-outcome-import"),
    path(f"{IMPORT}confirm/", api.OutcomeConfirmation.as_view(), name="api-confirm-outcome-import"),
]
