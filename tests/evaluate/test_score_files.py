import json

import numpy as np
import polars as pl
import pytest

from kintag.collection.read import read_collection
from kintag.errors import KintagError
from kintag.evaluate.score_files import ScoreFile
from kintag.tags.vocabulary import Vocabulary

SUGGESTED = [
    {"path": "x/b.jpg", "tags": ["sea"], "suggestions": [{"tag": "Dog", "score": 0.25}]},
    {
        "path": "a.jpg",
        "tags": [],
        "suggestions": [{"tag": "2012", "score": -1.5}, {"tag": "dog", "score": 0.5}],
    },
    {"path": "x/a.jpg", "tags": [], "suggestions": []},
]
FILES = {
    "wide.csv": "id,Dog,2012,other\n2,0.25,,x\n1,0.5,-1.5,y\n3,9,9,z\nstranger,1,1,w\n",
    "decimal commas.csv": "Scores of run 3\n\nfile;2012;dog\nb.jpg;n/a;0,25\na.jpg;-1,5;0,5\n",
    "long.tsv": "id\tlabel\tconfidence\n1\tdog\t.5\n2\tDOG\t25e-2\n1\t2012\t-1.5\n1\tcat\t1\n",
    "from the file's folder.csv": "path,tag,score\np/a.jpg,dog,.5\np/a.jpg,2012,-1.5\n"
    "p\\x\\b.jpg,dog,.25\n",
    "suggestions.jsonl": "\n".join(map(json.dumps, SUGGESTED)),
    "suggestions.csv": "path,tags,suggestions,scores\nx/b.jpg,sea,Dog,0.25\n"
    "a.jpg,,2012; dog,'-1.5; 0.5\nx/a.jpg,,,\n",
    "objects.json": '[{"id": 1, "scores": {"dog": 0.5, "2012": -1.5}}, '
    '{"id": 2, "scores": {"dog": 0.25}}]',
}
EXPECTED = [[-1.5, 0.5], [-np.inf, 0.25]]


def scores(path):
    table = path.with_name("photos.csv")
    table.write_text("id,path\n1,p/a.jpg\n2,p/x/b.jpg\n3,p/x/a.jpg\n")
    file = ScoreFile.read(path, read_collection(table))
    return file.scores(np.array([True, True, False]), Vocabulary(["dog", "2012"])).tolist()


@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_scores(tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    assert scores(tmp_path / name) == EXPECTED


def test_suggestions_are_read_from_parquet(tmp_path):
    pl.DataFrame(SUGGESTED).write_parquet(tmp_path / "s.parquet")
    assert scores(tmp_path / "s.parquet") == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,dog\nim1,0.5\n", "it has 'im1', where the collection has '1'"),
        ("id,dog\n3,0.5\n", "none of the test photos"),
        ("id,cat\n1,0.5\n", "none of the tags"),
        ("id,dog\n1,high\n", "'high'.*not a number"),
        ("id,dog\n1,0.5\n1,0.6\n", "more than one score"),
        ("id,dog,Dog\n1,0.5,0.6\n", "more than one score"),
        ('id,suggestions\n1,"[""dog""]"\n', "Expected scores such as"),
        ("id,suggestions,scores\n1,dog; 2012,0.5\n", "need a score each"),
    ],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    (tmp_path / "s.csv").write_text(content)
    with pytest.raises(KintagError, match=rf"s\.csv: .*{cause}"):
        scores(tmp_path / "s.csv")
