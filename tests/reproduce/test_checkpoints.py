import numpy as np
import pytest

from kintag.reproduce.checkpoints import Checkpoints


def interrupted():
    raise KeyboardInterrupt


def test_a_finished_stage_is_read_back_with_its_cost(tmp_path):
    first, second = Checkpoints(tmp_path), Checkpoints(tmp_path)
    large = np.arange(3_000_000)
    first.stage("fit", lambda: {"small": np.eye(2), "large": large})
    arrays = second.stage("fit", interrupted)
    assert arrays["small"].tolist() == [[1, 0], [0, 1]]
    assert np.array_equal(arrays["large"], large)
    assert second.costs() == first.costs()


def test_an_interrupted_stage_is_done_again(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        Checkpoints(tmp_path).stage("fit", interrupted)
    assert Checkpoints(tmp_path).stage("fit", lambda: {"x": np.ones(1)})["x"] == 1


def test_the_costs_of_a_group_of_stages_are_reported_together(tmp_path):
    checkpoints = Checkpoints(tmp_path)
    for name in ("curve/20", "curve/50", "svm"):
        checkpoints.stage(name, dict)
    assert list(checkpoints.costs()) == ["curve", "svm"]
