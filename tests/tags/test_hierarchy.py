from kintag.tags.hierarchy import ancestors, join, leaf, levels


def test_a_path_is_split_at_bars_only():
    assert levels("Music|Rock|AC/DC") == ["Music", "Rock", "AC/DC"]
    assert join(["Music", "AC/DC"]) == "Music|AC/DC"


def test_a_path_has_a_leaf_and_ancestors():
    assert leaf("Music|Rock|AC/DC") == "AC/DC"
    assert ancestors("Music|Rock|AC/DC") == ["Music", "Music|Rock"]


def test_a_flat_tag_is_its_own_leaf():
    assert (leaf("Dog"), ancestors("Dog")) == ("Dog", [])
