"""A methods paragraph says so when a bootstrap pooled its units."""

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command

from scoring.running import run_now
from scoring.stats import blocks
from tests.scoring.studies import whole_study
from workflow.simulated_interviews import Interviews, simulate_interviews


@pytest.mark.parametrize("items", [1000, 1001])
def test_agreement_in_a_project_and_in_a_file(project, items, tmp_path, capsys):
    path = tmp_path / "ratings.csv"
    path.write_text("item,A,B\n" + "".join(f"i{n},{n % 2},{n % 3 % 2}\n" for n in range(items)))
    analysis = run_now(project, "ratings-table", {"file": ContentFile(path.read_bytes(), "a.csv")})
    call_command("agreement", path)
    for text in (analysis.report["method"], " ".join(capsys.readouterr().out.split())):
        assert (blocks.AGREEMENT.sentence in text) == (items > 1000)


@pytest.fixture
def few_blocks(monkeypatch):
    for name in ("SPEAKERS", "JUDGES"):
        smaller = getattr(blocks, name)._replace(most=6)
        monkeypatch.setattr(f"scoring.stats.resampling.{name}", smaller)


def test_each_report_names_the_units_that_were_too_many(project, few_blocks):
    whole_study(project)  # eight speakers and four judges
    runs = [("training", {"features": [name]}) for name in ("unigrams", "facial")]
    for kind, settings in [*runs, ("comparison", {}), ("judges", {})]:
        method = run_now(project, kind, settings).report["method"]
        assert method.count("more than 6 speakers") == 1 and "more than 6 judges" not in method


def test_scales(db, few_blocks):
    sizes = Interviews(speakers=16, answers=1, seconds=10, raters=12)
    method = run_now(simulate_interviews("made-up", sizes), "scales").report["method"]
    assert "more than 6 speakers" in method and "more than 6 judges or raters" in method
