"""Which endpoints do what each page does."""

import inspect
import re

from django.urls import URLResolver, get_resolver

# Each page's endpoints, without their `api-`. A page that is not listed has one of its own name.
ENDPOINTS = {
    "projects": "home new-project",
    "project": "project-settings",
    "checklist project": "project",
    "members invitations": "people",
    "members member": "person",
    "member": "remove-member",
    "invitation": "withdraw-invitation",
    "job": "job-progress errand",
    "sample": "load-sample",
    "imports": "new-import new-signal-import",
    "import confirm-import": "import",
    "import import-options confirm-import": "signal-import",
    "import": "discard-import",
    "clip clip-versions": "clip",
    "outcome-values": "outcome",
    "outcome-imports": "import-outcomes",
    "outcome-import confirm-outcome-import": "outcome-import",
    "outcome-import": "reread-outcome-import discard-outcome-import",
    "coding rounds": "coding",
    "rounds": "new-round",
    "reconcile backlog": "reconcile",
    "schemes": "new-scheme",
    "scheme": "edit-scheme delete-scheme",
    "codes-download": "export-codes",
    "code-imports": "import-codes",
    "code-import confirm-code-import": "code-import",
    "code-import": "discard-code-import",
    "queues": "queue",
    "queue queue-save": "coding-screen",
    "studies": "new-study",
    "recording-studies": "new-recording-study",
    "study study-progress study-readiness": "study",
    "study": "delete-study study-design study-procedure study-recruiting study-rules study-name",
    "study study-questions study-scales": "study-questions",
    "study-state": "close-study",
    "study-copy": "copy-study",
    "study-even-clips": "even-out-clips",
    "study-questions": "new-question",
    "study-template": "add-template",
    "study-question": "question remove-question",
    "study-question-move": "move-question",
    "study-prompts": "new-prompt",
    "study-prompt": "prompt remove-prompt",
    "study-prompt-move": "move-prompt",
    "study-links": "study-links-table",
    "study-link": "revoke-link",
    "study-participant study-exclusion": "study-participant",
    "study-participant": "erase-participant",
    "study-release": "release-slot",
    "study-data": "study-download",
    "judgment-imports": "import-judgments",
    "judgment-import judgment-confirmation": "judgment-import",
    "judgment-import": "discard-judgment-import",
    "measuring-steps": "measurements",
    "measuring-steps automatic-coder": "tracking",
    "clip-tracking": "pick-faces",
    "analyses analysis-kinds": "results",
    "analyses": "latest-analysis",
    "start-analysis": "new-analysis round-agreement",
    "analysis-download": "analysis-charts analysis-chart analysis-preparing",
    "predictions": "clip-scores clip-score",
}
WITHOUT = {
    "they make the account or the token that the API needs": "login logout invitation password "
    "password-reset forgotten account revoke-token",
    "a program calls them as they are": "judge-media live ready favicon",
}
READS_A_POST = re.compile(r"POST|\bbound\(|deletion_page\(|request\.method")


def views(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from views(pattern.url_patterns)
        else:
            yield pattern.name, pattern.callback


VIEWS = dict(views(get_resolver().url_patterns))
LISTED = {page: own.split() for own, pages in ENDPOINTS.items() for page in pages.split()}
EXEMPT = " ".join(WITHOUT.values()).split()
PAGES = {
    page: [f"api-{name}" for name in LISTED.get(page, [page])]
    for page in VIEWS
    if not page.startswith("api-") and page not in EXEMPT
}


def acts(page):
    view = VIEWS[page]
    return hasattr(view, "view_class") or bool(READS_A_POST.search(inspect.getsource(view)))


def writing_methods(route):
    if not route.startswith("api-"):
        return ["POST"] * acts(route)
    methods = ("post", "put", "patch", "delete")
    return [method.upper() for method in methods if hasattr(VIEWS[route].view_class, method)]
