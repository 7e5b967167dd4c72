"""Getting past Flickr's 4,000 results a search, by splitting its span of upload times."""

from dataclasses import dataclass, replace

MOST_RESULTS = 4000
"""Pages beyond these repeat earlier ones, with no warning."""
PER_PAGE = 250
"""The most that a search for photos with a place gives."""


@dataclass(frozen=True)
class Window:
    """A page of the search for `noun` among photos uploaded from `start` to `end`, inclusive."""

    noun: str
    start: int
    end: int
    page: int = 1
    whole: bool = True
    """Whether it spans all time."""

    def following(self, total: int, per_page: int) -> list["Window"]:
        """What is left to read after this page, which said that there are `total` results."""
        overflows = total > MOST_RESULTS and self.start < self.end
        # The whole span is read first, as it holds the most relevant photos. A part that is still
        # too large would only repeat what its halves give.
        if self.page * per_page < min(total, MOST_RESULTS) and (self.whole or not overflows):
            return [replace(self, page=self.page + 1)]
        middle = (self.start + self.end) // 2
        halves = [(self.start, middle), (middle + 1, self.end)] if overflows else []
        return [Window(self.noun, start, end, whole=False) for start, end in halves]
