import json
import random

import pytest

THINGS = ["dog", "boat", "tree", "bridge", "horse", "sea", "ocean", "flower", "flowers", "tower"]
NOISE = ["paris", "2010", "nikon", "beautiful", "flickrfriday"]


@pytest.fixture
def rows():
    """Photos by 60 users all over the world. The first user has 80 more."""
    rng = random.Random(0)
    users = [n % 60 for n in range(360)] + [0] * 80
    return [
        {
            "id": f"p{number}",
            "tags": [*rng.sample(THINGS, 4), *rng.sample(NOISE, 2), f"zq{user}zq"],
            "user": f"u{user}",
            "taken": "2012-05-06 07:08:09",
            "lat": user,
            "lon": 2 * user,
            "license": 4,
        }
        for number, user in enumerate(users)
    ]


@pytest.fixture
def table(tmp_path):
    def write(rows):
        path = tmp_path / "source.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write
