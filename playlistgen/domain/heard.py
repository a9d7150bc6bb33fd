"""The words for what a song sounds like. Each is written as it is searched for, such as "mood:calm"."""

from collections.abc import Collection

SEARCHABLE = {
    "mood": ("calm", "energetic", "happy", "sad"),
    "sounds": ("blues", "classical", "country", "electronic", "hip-hop", "jazz", "metal", "rock"),
    "voice": ("none", "female", "male"),
}
HEARD_WORDS = tuple(f"{kind}:{word}" for kind, words in SEARCHABLE.items() for word in words)

_OTHER_SPELLINGS = {
    "mood:calm": ("mellow", "quiet", "relaxed", "relaxing", "soft", "gentle", "chill", "peaceful"),
    "mood:energetic": ("lively", "upbeat", "loud", "party", "workout"),
    "mood:happy": ("cheerful", "joyful"),
    "mood:sad": ("melancholy", "melancholic"),
    "sounds:electronic": ("electronica", "electro"),
    "sounds:hip-hop": ("hiphop", "hip hop", "rap"),
    "sounds:jazz": ("jazzy",),
    "voice:none": ("instrumental",),
    "voice:female": ("woman", "women"),
    "voice:male": ("man", "men"),
}
# By the plain word that a listener may type.
MEANINGS = {heard.partition(":")[2]: heard for heard in HEARD_WORDS} | {
    spelling: heard for heard, spellings in _OTHER_SPELLINGS.items() for spelling in spellings
}

# "feel:" words only describe. No labels were at hand to check them, so they cannot be searched for.
_ADJECTIVES = {
    "mood:calm": "mellow",
    "mood:energetic": "energetic",
    "feel:acoustic": "acoustic",
    "feel:danceable": "danceable",
    "feel:atmospheric": "atmospheric",
    "mood:happy": "happy",
    "mood:sad": "sad",
    "voice:none": "instrumental",
}
_VOICES = {"voice:female": "a woman’s voice", "voice:male": "a man’s voice"}


def in_plain_words(heard: Collection[str], genre: str = "") -> str:
    """Such as "Mellow jazz" or "Mellow and acoustic". Empty if there is nothing to say."""
    adjectives = [adjective for word, adjective in _ADJECTIVES.items() if word in heard]
    styles = [genre] if genre else [word.partition(":")[2] for word in sorted(heard) if word.startswith("sounds:")]
    voices = [voice for word, voice in _VOICES.items() if word in heard]
    text = " ".join([*adjectives[:1], styles[0]]) if styles else " and ".join(adjectives[:2])
    if voices and len(adjectives) + len(styles) < 2:
        text = f"{text} with {voices[0]}" if text else voices[0]
    return text[:1].upper() + text[1:]
