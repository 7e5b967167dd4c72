import pytest
from studies import begin, make_honeypots, right

from kintag.fairness.aspects.questionnaire import Questionnaire
from kintag.fairness.aspects.workers import Workers


class Desk:
    """A study with a clock to set, and workers who go by their names."""

    def __init__(self, folder, wanted=17, spare=60, honeypots=12, **more):
        self.study, self.now = begin(folder, wanted, spare, **more), 0
        self.study.clock = lambda: self.now
        self.honeypots = make_honeypots(self.study, honeypots)
        self.workers, self.keys = Workers(self.study), {}

    def key(self, name, english="fluent", **answers):
        if name not in self.keys:
            self.keys[name] = self.workers.register(name, Questionnaire(english, **answers))
        return self.keys[name]

    def start(self, name):
        return self.workers.start(self.key(name))

    def answer(self, name, turn, grouping):
        return self.workers.answer(self.key(name), turn.task, turn.position, grouping)

    def work(self, name, group=right, stop=None):
        """Do a task, or `stop` photos of it. Returns the last standing and the turns answered."""
        standing, turns = self.start(name), []
        while (turn := standing.turn) and len(turns) != stop:
            turns.append(turn)
            standing = self.answer(name, turn, group(turn.tags))
        return standing, turns


@pytest.fixture(scope="session")
def new_desk(tmp_path_factory):
    desks = []

    def make(**sizes):
        desks.append(Desk(tmp_path_factory.mktemp("study"), **sizes))
        return desks[-1]

    yield make
    for desk in desks:
        desk.study.close()


@pytest.fixture
def desk(new_desk):
    return new_desk()
