"""A methods paragraph says so when its bootstrap pooled its units."""

import pytest
from django.core.files.base import ContentFile

from scoring.analyses.classifiers.audit_report import audit_method
from scoring.analyses.judges.method import intervals
from scoring.running import run_now


@pytest.mark.parametrize("items", [1000, 1001])
def test_agreement(project, items):
    rows = "".join(f"i{n},{n % 2},{n % 3 % 2}\n" for n in range(items))
    file = ContentFile(f"item,A,B\n{rows}".encode(), "ratings.csv")
    analysis = run_now(project, "ratings-table", {"file": file})
    said = "the items were dealt at random into 1,000 blocks" in str(analysis.report)
    assert said == (items > 1000)


def test_judges_and_classifiers():
    said = intervals({"resamples": 500, "judges": 5001, "speakers": 5000}, 1)
    assert "the judges were dealt" in said and "the speakers were dealt" not in said
    result = {"permutation": {"shuffles": 9, "refitted": True}, "speakers": 5000}
    assert "blocks" not in audit_method(result | {"without_speaker": 0})
    assert "5,000 blocks" in audit_method(result | {"without_speaker": 1})
