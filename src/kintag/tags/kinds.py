"""Tags that name nothing a photo shows (the fair-collections paper, sections 3.2 and 3.3)."""

import re
from collections.abc import Callable
from functools import cache
from typing import Literal

from kintag.tags.hierarchy import leaf, levels
from kintag.tags.meanings import THINGS, is_kind_of, is_named_place, is_visible, meanings, word_of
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
# A letter for the role, a hyphen and a number, as in B-52. An aperture is f/16 or f16.
_AIRCRAFT = re.compile(r"[abcfpt]-\d{1,3}[a-z]?")
# These are tried in order, and only on words that WordNet lacks: a `canonry` is no camera.
_COINAGES: dict[UnseenKind, re.Pattern[str]] = {
    "time": re.compile(
        rf"^(?:{_YEAR}(?:s|[-./]?\d\d?(?:[-./]?\d\d?)?)?|\d\d?[-./]\d\d?[-./]\d\d(?:\d\d)?|\d0s|"
        rf"\d*(?:{_MONTH})\d+|\d+(?:{_MONTH})|\d+(?:st|nd|rd|th)century)$"
    ),
    "place": re.compile(r"^geo(?::|tag|l[ao])"),
    "award": re.compile(
        r"award|winner|prize|medal|trophy|fave|favou?rite|finest|excellen|outstanding|stunning|awesome|"
        r"best(?:$|of|pic|photo|shot|\d)|thebest|impress(?:ed|ive)|masterpiece|perfect|"
        r"^super[abhs]|interestingness|^top[a-z]?\d"
    ),
    "group": re.compile(
        r"flickr|(?:group|challenge|contest|aday|aweek)$|^project\d|^\d+(?:days|weeks|project)"
    ),
    "camera": re.compile(
        rf"^(?:{_MAKERS})|^(?:[a-z]\d{{1,4}}[a-z]{{0,2}}|\d{{1,4}}d|iso\d+|f/?\d[\d.]*|d?slr|hdr)$|"
        r"\dmm|lens$|exposure$|^exif:"
    ),
}
_MAJOR_PLACES = "country.2", "state.1", "municipality.1", "capital.3", "river.1"
_LIKELY = 0.5
_SHORTEST_PLACE = 5
_LONGEST_PLACE = 24
# A word is taken as a verb or an adjective if it is that so many times as often as a noun.
_OTHER_USES_A_NOUN_USE = 4


def unseen_kind(tag: str) -> UnseenKind | None:
    """Why `tag` is no class for annotation, or None if it is one.

    Its leaf decides, in the meaning that the levels above it point to.
    """
    word = word_of(tag)
    above = [meanings(word_of(level)) for level in levels(tag)[:-1]]
    if headings := [found[0].sense for found in above if found and not found[0].sense.is_proper]:
        if _is_filed_as_a_thing(word, headings):
            return None
        if _is_filed_as_a_place(word, headings):
            return "place"
    if _AIRCRAFT.fullmatch(key(leaf(tag))):
        return None
    if _MAKER.fullmatch(word):
        return "camera"
    if word in wordnet() and not word.isdigit():
        return _noun_kind(word)
    written = squeeze(leaf(tag))
    if wordnet().other_uses(written) is not None:
        return "not a noun"
    words = key(leaf(tag)).split()
    # A prize pig is a pig.
    names_a_thing = len(words) > 1 and _chance_of(word_of(words[-1]), _can_be_seen) > _LIKELY
    for kind, pattern in _COINAGES.items():
        if pattern.search(written) and not (kind == "award" and names_a_thing):
            return kind
    if len(words) > 1:
        return _phrase_kind(words)
    return "place" if _names_a_place(written) else "unknown word"


def _is_filed_as_a_thing(word: str, headings: list[Sense]) -> bool:
    """`Fruit|Date` is no time, and `Dogs|Chihuahua` no town."""
    things = {heading.synset for heading in headings if heading.category in THINGS | {"tops"}}
    kinds = (s for s in wordnet().senses(word) if s.category in THINGS and not s.is_instance)
    return any(things & wordnet().ancestors(sense.synset) for sense in kinds)


def _is_filed_as_a_place(word: str, headings: list[Sense]) -> bool:
    """`Places|Turkey` is no bird."""
    under_places = any(heading.category == "location" for heading in headings)
    return under_places and any(_is_major_place(word, s) for s in wordnet().senses(word))


def _noun_kind(word: str) -> UnseenKind | None:
    senses = wordnet().senses(word)
    first, likeliest = senses[0], meanings(word)[0].sense
    if _is_mostly_another_part_of_speech(word, senses, likeliest):
        return "not a noun"
    if _is_a_places_name(word, senses):
        return "place"
    only_names = all(sense.is_proper for sense in senses)
    if first.category != "time" and only_names and _is_just_a_name(word, first):
        return "not a noun"
    if first.category == "time" and not is_visible(likeliest):
        # Sunset and night are times of day, but also how the sky looks.
        if any(s.category == "phenomenon" or is_kind_of(s, "illumination.2") for s in senses):
            return None
        as_time = _chance_of(word, lambda sense: sense.category == "time")
        return "time" if as_time > _chance_of(word, _can_be_seen) else None
    # A park or a desert is a kind of scenery, and the north or the middle is not.
    if first.category == likeliest.category == "location":
        is_scenery = is_kind_of(first, "geographical area.1", "line.11", "boundary.1")
        return None if is_scenery or any(map(_can_be_seen, senses[:3])) else "place"
    return None


def _is_a_places_name(word: str, senses: list[Sense]) -> bool:
    first = senses[0]
    if all(sense.is_proper for sense in senses):
        return any(map(is_named_place, senses))
    if first.uses or is_visible(first):
        return is_named_place(first)
    # Where the corpus never met a word, the order of its senses says little. A thing then gives
    # way to a city, as cologne does, but not to an atoll or a village.
    if any(map(_can_be_seen, senses)):
        return any(_is_major_place(word, sense) for sense in senses)
    return any(map(is_named_place, senses))


def _is_major_place(word: str, sense: Sense) -> bool:
    """Whether `sense` is a country, state, town or river, and `word` not just its name's end."""
    if not (is_named_place(sense) and is_kind_of(sense, *_MAJOR_PLACES)):
        return False
    return not any(
        name.endswith(f" {word}") and " of " not in name for name in wordnet().words(sense.synset)
    )


def _can_be_seen(sense: Sense) -> bool:
    if sense.is_proper:
        return False
    return is_visible(sense) or sense.category == "shape" or is_kind_of(sense, "vegetation.1")


def _chance_of(word: str, fits: Callable[[Sense], bool]) -> float:
    return sum(chance for sense, chance in meanings(word) if fits(sense))


def _is_mostly_another_part_of_speech(word: str, senses: list[Sense], likeliest: Sense) -> bool:
    uses = sum(sense.uses for sense in senses)
    if (wordnet().other_uses(word) or 0) <= _OTHER_USES_A_NOUN_USE * (uses + 1):
        return False
    # Prose seldom speaks of bears and flies, but on a photo they are no verbs.
    return not _can_be_seen(likeliest)


def _is_just_a_name(word: str, sense: Sense) -> bool:
    """A person, a god, a body, or an adjective like Italian; not a breed or a make."""
    return sense.is_instance or sense.category == "group" or wordnet().other_uses(word) is not None


def _phrase_kind(words: list[str]) -> UnseenKind | None:
    """A phrase is a place if any of its words is a place's name, and otherwise like its last."""
    if any(_is_place(squeeze(word)) for word in words):
        return "place"
    kind = unseen_kind(words[-1])
    # After a noun, a word that could be a verb ends a compound: a penalty kick.
    senses = wordnet().senses(word_of(words[-1]))
    is_compound = senses and not senses[0].is_proper and unseen_kind(words[-2]) is None
    return None if kind == "not a noun" and is_compound else kind


def _names_a_place(word: str) -> bool:
    """Whether `word` is a place's initials, or starts or ends with a place's name."""
    lengths = range(_SHORTEST_PLACE, min(len(word) - 2, _LONGEST_PLACE))
    return _is_place(word) or any(_is_place(word[:n]) or _is_place(word[-n:]) for n in lengths)


def _is_place(word: str) -> bool:
    if word not in _places():
        return False
    return word not in wordnet() or _is_a_places_name(word, wordnet().senses(word))


@cache
def _places() -> frozenset[str]:
    names = wordnet().named_places()
    spelled = {squeeze(name) for name in names if len(name) >= _SHORTEST_PLACE}
    return frozenset(
        spelled
        | {short for short in map(initials, names) if len(short) > 2 and short not in wordnet()}
    )
