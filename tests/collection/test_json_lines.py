import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kintag.collection import json_lines
from kintag.collection.frames import read_frame
from kintag.collection.json_lines import read_flat_lines

RECORDS = st.fixed_dictionaries(
    {"id": st.text(max_size=4) | st.integers(-(10**9), 10**9)},
    optional={"tags": st.none() | st.lists(st.text(max_size=4)), "a.b": st.none() | st.booleans()},
)


@given(st.lists(RECORDS, min_size=1, max_size=6), st.booleans(), st.sampled_from([1, 1000]))
def test_lines_read_like_one_json_array(tmp_path_factory, records, escaped, batch):
    folder = tmp_path_factory.mktemp("json")
    lines = "".join(json.dumps(record, ensure_ascii=escaped) + "\n" for record in records)
    (folder / "a.jsonl").write_text(lines, "utf-8")
    (folder / "a.json").write_text(json.dumps(records))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_lines, "_BYTES_A_BATCH", batch)
        found = read_flat_lines(folder / "a.jsonl")
    assert found.to_dicts() == read_frame(folder / "a.json").to_dicts()


@pytest.mark.parametrize(
    "line",
    ['{"tags": "a, b"}', '{"tags": [1.10]}', '{"id": {"a": 1}}', '{"id": "\\ud800"}', "[]", "{"],
)
def test_what_polars_would_coerce_is_left_alone(tmp_path, line):
    (tmp_path / "a.jsonl").write_text('{"id": "a", "tags": ["x"]}\n' + line)
    assert read_flat_lines(tmp_path / "a.jsonl") is None
