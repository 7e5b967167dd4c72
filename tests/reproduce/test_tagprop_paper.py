import numpy as np
import pytest

from kintag.reproduce.tagprop import paper


@pytest.mark.parametrize(("table", "concepts", "models"), [(1, 38, 4), (2, 38, 7), (3, 18, 10)])
def test_each_copied_column_averages_to_its_published_mean(table, concepts, models):
    values = paper.published(table)
    means = {model: value for (row, model), value in values.items() if row == "mAP"}
    assert len(means) == models
    for model, mean in means.items():
        column = [v for (row, m), v in values.items() if m == model and row not in paper.MEASURES]
        assert len(column) == concepts
        assert np.mean(column) == pytest.approx(mean, abs=0.0006)
