"""Label Studio Community, on its default server and SQLite."""

import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import httpx
from playwright.sync_api import Page

from annotation.mumin import MUMIN
from benchmarks.generating import CODES, ClipRow
from benchmarks.peers.tool import PASSWORD, Tool, installed

FORM = "".join(
    f'<Choices name="c{n}" toName="clip" showInline="true">'
    + "".join(f'<Choice value="{label}"/>' for label in category.levels)
    + "</Choices>"
    for n, category in enumerate(MUMIN)
)
RESULT = [
    {"from_name": f"c{n}", "to_name": "clip", "type": "choices", "value": {"choices": [label]}}
    for n, label in enumerate(CODES.values())
]


class LabelStudio(Tool):
    name = "Label Studio"
    first_page = "/user/login/"
    submit_button = "button[name=submit]"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        # It does not start on Python 3.14.
        self.program = installed("label-studio==1.23.2", "label-studio", python="3.13")
        self.environment = {
            "COLLECT_ANALYTICS": "false",
            "LATEST_VERSION_CHECK": "false",
            "SENTRY_DSN": "",
            "FRONTEND_SENTRY_DSN": "",
            "LOCAL_FILES_SERVING_ENABLED": "true",
            "LOCAL_FILES_DOCUMENT_ROOT": str(folder),
            "XDG_DATA_HOME": str(folder),
            "XDG_CONFIG_HOME": str(folder),
        }
        self.owner = self.client()

    def command(self) -> list[object]:
        address = ["--internal-host", "127.0.0.1", "-p", self.port]
        return [self.program, "start", "--no-browser", *address, "--data-dir", self.folder / "data"]

    def set_up(self, video: Path, clips: int, annotators: int) -> None:
        items = [{"video": f"/data/local-files/?d={x}"} for x in self.link_videos(video, clips)]
        with self.running():
            self.sign_in(self.owner, annotators)
            self.project = self._new_project('<Video name="clip" value="$video"/>')
            storage = {"project": self.project, "path": str(self.folder / "media")}
            self._post("/api/storages/localfiles/", json=storage)
            self._post(f"/api/projects/{self.project}/import", json=items)

    def _post(self, path: str, **content: Any) -> Any:
        return self.owner.post(path, **content).raise_for_status().json()

    def _new_project(self, stimulus: str) -> int:
        project = {"title": "Benchmark", "label_config": f"<View>{stimulus}{FORM}</View>"}
        return self._post("/api/projects/", json=project)["id"]

    def sign_in(self, http: httpx.Client, annotator: int) -> None:
        http.get("/user/signup/").raise_for_status()
        form = {
            "email": f"annotator{annotator}@example.org",
            "password": PASSWORD,
            "csrfmiddlewaretoken": http.cookies["csrftoken"],
            "how_find_us": "Other",
            "elaborate": "benchmark",
        }
        http.post("/user/signup/", data=form).raise_for_status()

    def codings(self, http: httpx.Client, annotator: int) -> Iterator[None]:
        while True:
            task = http.get(f"/api/projects/{self.project}/next/").raise_for_status().json()["id"]
            yield
            http.post(f"/api/tasks/{task}/annotations/", json={"result": RESULT}).raise_for_status()

    def screen(self, annotator: int) -> str:
        return f"/projects/{self.project}/data?labeling=1"

    def fill_in(self, page: Page) -> None:
        for n in range(len(CODES)):
            page.locator(".lsf-choices").nth(n).locator("input").first.check()

    def export(self) -> str:
        path = f"/api/projects/{self.project}/export?exportType=CSV"
        return self.owner.get(path).raise_for_status().text

    def seconds_to_import(self, clips: Sequence[ClipRow]) -> float:
        content = json.dumps([clip._asdict() for clip in clips])
        with self.running():
            project = self._new_project('<Text name="clip" value="$transcript"/>')
            self.wait_until_idle()
            began = time.perf_counter()
            headers = {"Content-Type": "application/json"}
            reply = self._post(f"/api/projects/{project}/import", content=content, headers=headers)
            assert reply["task_count"] == len(clips)
            return time.perf_counter() - began
