"""Tags that name nothing a photo shows (the fair-collections paper, sections 3.2 and 3.3)."""

import re
from functools import cache
from typing import Literal

from kintag.tags.hierarchy import leaf
from kintag.tags.meanings import is_kind_of, is_named_place, is_visible, meanings, word_of
from kintag.tags.spelling import key, squeeze
from kintag.tags.synonyms import initials
from kintag.tags.wordnet import Sense, wordnet

UnseenKind = Literal["place", "time", "camera", "award", "group", "not a noun", "unknown word"]
"""`not a noun` is a verb, an adjective or a proper name. An `unknown word` is one that WordNet
lacks, such as slang or another language. Both may yet be visible."""

_MAKERS = (
    "canon|nikon|nikkor|sony|olympus|pentax|panasonic|lumix|leica|fuji(?:film)?|kodak|minolta|"
    "ricoh|sigma|tamron|tokina|zeiss|hasselblad|mamiya|rollei|yashica|holga|lomo|polaroid|ilford|"
    "casio|gopro|iphone|eos|powershot|coolpix|cybershot|finepix|photoshop|lightroom|instagram"
)
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|"
    "oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|spring|summer|autumn|fall|winter"
)
_YEAR = r"(?:1[5-9]|20)\d\d"
_MAKER = re.compile(_MAKERS)
# These are tried in order, and only on words that WordNet lacks: a `canonry` is no camera.
_COINAGES: dict[UnseenKind, re.Pattern[str]] = {
    "time": re.compile(
        rf"^(?:{_YEAR}(?:s|[-./]?\d\d?(?:[-./]?\d\d?)?)?|\d\d?[-./]\d\d?[-./]\d\d(?:\d\d)?|\d0s|"
        rf"\d*(?:{_MONTH})\d+|\d+(?:{_MONTH})|\d+(?:st|nd|rd|th)century)$"
    ),
    "place": re.compile(r"^geo(?::|tag|l[ao])"),
    "award": re.compile(
        r"award|winner|prize|medal|trophy|fave|favou?rite|best|finest|excellen|outstanding|stunning|"
        r"awesome|impress(?:ed|ive)|masterpiece|perfect|^super[abhs]|interestingness|^top[a-z]?\d"
    ),
    "group": re.compile(
        r"flickr|(?:group|challenge|contest|aday|aweek)$|^project\d|^\d+(?:days|weeks|project)"
    ),
    "camera": re.compile(
        rf"^(?:{_MAKERS})|^(?:[a-z]\d{{1,4}}[a-z]{{0,2}}|\d{{1,4}}d|iso\d+|f/?\d[\d.]*|d?slr|hdr)$|"
        r"\dmm|lens$|exposure$|^exif:"
    ),
}
_SHORTEST_PLACE = 5
_LONGEST_PLACE = 24
# A word is taken as a verb or an adjective if it is that so many times as often as a noun.
_OTHER_USES_A_NOUN_USE = 4


def unseen_kind(tag: str) -> UnseenKind | None:
    """Why `tag` is no class for annotation, or None if it is one. Its leaf decides."""
    word = word_of(tag)
    if _MAKER.fullmatch(word):
        return "camera"
    if word in wordnet() and not word.isdigit():
        return _noun_kind(word)
    written = squeeze(leaf(tag))
    if wordnet().other_uses(written) is not None:
        return "not a noun"
    for kind, pattern in _COINAGES.items():
        if pattern.search(written):
            return kind
    if len(words := key(leaf(tag)).split()) > 1:
        return _phrase_kind(words)
    return "place" if _names_a_place(written) else "unknown word"


def _noun_kind(word: str) -> UnseenKind | None:
    senses = wordnet().senses(word)
    first, likeliest = senses[0], meanings(word)[0].sense
    if _is_mostly_another_part_of_speech(word, senses, likeliest):
        return "not a noun"
    # Where the corpus never met a word, the order of its senses says little.
    only_names = all(sense.is_proper for sense in senses)
    unsure = only_names or not (first.uses or is_visible(first))
    if any(map(is_named_place, senses if unsure else [first])):
        return "place"
    if first.category != "time" and only_names and _is_just_a_name(word, first):
        return "not a noun"
    if first.category == "time" and not is_visible(likeliest):
        # A sunset is a time of day, but also something that happens in the sky.
        return None if any(sense.category == "phenomenon" for sense in senses) else "time"
    # A park or a desert is a kind of scenery, and the north or the middle is not.
    if first.category == likeliest.category == "location":
        is_scenery = is_kind_of(first, "geographical area.1", "line.11", "boundary.1")
        return None if is_scenery or any(map(is_visible, senses[:3])) else "place"
    return None


def _is_mostly_another_part_of_speech(word: str, senses: list[Sense], likeliest: Sense) -> bool:
    uses = sum(sense.uses for sense in senses)
    if (wordnet().other_uses(word) or 0) <= _OTHER_USES_A_NOUN_USE * (uses + 1):
        return False
    # Prose seldom speaks of bears and flies, but on a photo they are no verbs.
    return not is_visible(likeliest)


def _is_just_a_name(word: str, sense: Sense) -> bool:
    """A person, a god, a body, or an adjective like Italian; not a breed or a make."""
    return sense.is_instance or sense.category == "group" or wordnet().other_uses(word) is not None


def _phrase_kind(words: list[str]) -> UnseenKind | None:
    """A phrase is a place if any of its words is a place's name, and otherwise like its last."""
    if any(squeeze(word) in _places() for word in words):
        return "place"
    return unseen_kind(words[-1])


def _names_a_place(word: str) -> bool:
    """Whether `word` is a place's initials, or starts or ends with a place's name."""
    places = _places()
    lengths = range(_SHORTEST_PLACE, min(len(word) - 2, _LONGEST_PLACE))
    return word in places or any(word[:n] in places or word[-n:] in places for n in lengths)


@cache
def _places() -> frozenset[str]:
    names = wordnet().named_places()
    spelled = {squeeze(name) for name in names if len(name) >= _SHORTEST_PLACE}
    return frozenset(
        spelled
        | {short for short in map(initials, names) if len(short) > 2 and short not in wordnet()}
    )
