import pytest

from kintag.collection.read import read_collection
from kintag.evaluate.recommendation.run import evaluate_recommendation
from kintag.evaluate.recommendation.task import Protocol


def test_the_baselines_match_an_independent_implementation_on_mirflickr(shared):
    expected = {"popular": 0.053, "vote": 0.189, "sum": 0.192, "vote+": 0.168, "sum+": 0.190}
    photos = read_collection(shared / "mirflickr" / "photos.jsonl")
    results = evaluate_recommendation(photos, list(expected)).results
    found = {model: measures["P@5"].value for model, measures in results.items()}
    assert found == pytest.approx(expected, abs=0.01)


def test_default_beats_the_hybrid_on_each_users_latest_photos(shared):
    photos = read_collection(shared / "labels" / "div400.jsonl")
    evaluation = evaluate_recommendation(
        photos, ["default", "default-synonyms", "hybrid"], protocol=Protocol(test_size=600)
    )
    assert evaluation.split == "time"
    assert evaluation.difference("default", "hybrid")["alpha-nDCG@5"].interval(-1)[0] > 0
    assert evaluation.difference("default-synonyms", "hybrid")["P@5"].interval(-1)[0] > 0
