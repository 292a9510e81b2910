from django.urls import URLPattern, URLResolver, include, path

from studies.api import building, running
from studies.api import imports as imports_api
from studies.views import builder, data, imports, overview, people

study_pages = [
    path("", overview.overview, name="study"),
    path("state/", overview.set_state, name="study-state"),
    path("close/", overview.close, name="close-study"),
    path("preview/", overview.preview, name="study-preview"),
    path("copy/", overview.copy, name="copy-study"),
    path("delete/", overview.delete, name="delete-study"),
    *(
        path(f"{name}/", builder.section, {"name": name}, name=f"study-{name}")
        for name in builder.SECTIONS
    ),
    path("clips/", builder.clips, name="study-clips"),
    path("clips/even/", builder.even_out, name="even-out-clips"),
    path("questions/new/", builder.question, name="new-question"),
    path("questions/template/", builder.add_template, name="add-template"),
    path("questions/<int:question_id>/", builder.question, name="question"),
    path("questions/<int:question_id>/move/", builder.move_question, name="move-question"),
    path("questions/<int:question_id>/remove/", builder.remove_question, name="remove-question"),
    path("links/", people.links, name="study-links"),
    path("links/<int:link_id>/revoke/", people.revoke_link, name="revoke-link"),
    path("links.csv", people.links_table, name="study-links-table"),
    path("participants/", people.participants, name="study-participants"),
    path("participants/<int:number>/", people.participant, name="study-participant"),
    path("participants/<int:number>/release/", people.release, name="release-slot"),
    path("participants/<int:number>/erase/", people.erase, name="erase-participant"),
    path("cells/", data.study_cells, name="study-cells"),
    path("data/", data.data, name="study-data"),
    path("data/<slug:layout>.<slug:suffix>", data.download, name="study-download"),
]

pages: list[URLPattern | URLResolver] = [
    path("", overview.studies, name="studies"),
    path("new/", overview.new_study, name="new-study"),
    path("imports/", imports.new_import, name="import-judgments"),
    path("imports/<uuid:upload_id>/", imports.one_import, name="judgment-import"),
    path("imports/<uuid:upload_id>/discard/", imports.discard, name="discard-judgment-import"),
    path("<int:study_id>/", include(study_pages)),
]

study_endpoints = [
    path(route, view.as_view(), name=f"api-study{name}")
    for route, view, name in [
        ("", building.OneStudy, ""),
        ("state/", building.StudyState, "-state"),
        ("copy/", building.StudyCopy, "-copy"),
        ("readiness/", building.StudyReadiness, "-readiness"),
        ("preview/", building.StudyPreview, "-preview"),
        ("wording/", building.StudyWording, "-wording"),
        ("clips/", building.StudyClips, "-clips"),
        ("clips/even/", building.EvenClips, "-even-clips"),
        ("questions/", building.Questions, "-questions"),
        ("questions/<int:question_id>/", building.OneQuestion, "-question"),
        ("questions/<int:question_id>/move/", building.QuestionPlace, "-question-move"),
        ("questions/template/", building.QuestionTemplate, "-template"),
        ("scales/", building.Scales, "-scales"),
        ("links/", running.Links, "-links"),
        ("links/<int:link_id>/", running.OneLink, "-link"),
        ("progress/", running.StudyProgress, "-progress"),
        ("cells/", running.StudyCells, "-cells"),
        ("participants/", running.Participants, "-participants"),
        ("participants/<int:number>/", running.OneParticipant, "-participant"),
        ("participants/<int:number>/exclusion/", running.Exclusion, "-exclusion"),
        ("participants/<int:number>/release/", running.Release, "-release"),
        ("data/<slug:layout>.<slug:suffix>", running.StudyData, "-data"),
    ]
]

endpoints: list[URLPattern | URLResolver] = [
    path("", building.Studies.as_view(), name="api-studies"),
    path("imports/", imports_api.JudgmentImports.as_view(), name="api-judgment-imports"),
    path(
        "imports/<uuid:upload_id>/",
        imports_api.OneJudgmentImport.as_view(),
        name="api-judgment-import",
    ),
    path(
        "imports/<uuid:upload_id>/confirm/",
        imports_api.JudgmentConfirmation.as_view(),
        name="api-judgment-confirmation",
    ),
    path("<int:study_id>/", include(study_endpoints)),
]

urlpatterns = [
    path("", include("studies.judging.urls")),
    path("", include("studies.recording.urls")),
    path("p/<slug:slug>/studies/", include(pages)),
    path("api/projects/<slug:slug>/studies/", include(endpoints)),
]
