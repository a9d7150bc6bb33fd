"""The facets of every source. They are apart from the code that computes them, which is slow to import."""

from playlistgen.domain import Facet, FeatureSource

FACETS = (
    Facet("Tone", 40, "dark or bright, thin or full"),
    Facet("Texture", 183, "the blend of instruments and voices"),
    Facet("Movement", 13, "how quickly the sound changes"),
    Facet("Rhythm", 92, "the pulse, from bass to treble"),
    Facet("Grit", 16, "clean notes or noise and distortion"),
    Facet("Harmony", 26, "the kinds of chord, in any key"),
    Facet("Space", 8, "narrow or wide in stereo"),
    Facet("Punch", 6, "gentle, spiky, or a wall of sound"),
)


# Raise the version whenever `describe` would give other values for the same file.
SOUND = FeatureSource("sound", 2, FACETS)

# From the model. The words are stored beside it, so songs whose words would change must be analysed again.
STYLE = FeatureSource(
    "style",
    1,
    (
        Facet("Style", 200, "the kind of music", usual=6.0),
        Facet("Energy", 1, "calm or energetic", usual=0.25),
        Facet("Mood", 6, "happy, sad, dreamy or catchy", usual=0.25),
        Facet("Voice", 3, "a woman, a man, or no singer", usual=0.75),
    ),
)
# In the order of the model's outputs.
_TAG_NAMES = (
    "rock,pop,alternative,indie,electronic,female vocalists,dance,00s,alternative rock,jazz,beautiful,metal,chillout,"
    "male vocalists,classic rock,soul,indie rock,mellow,electronica,80s,folk,90s,chill,instrumental,punk,oldies,blues,"
    "hard rock,ambient,acoustic,experimental,female vocalist,guitar,hip-hop,70s,party,country,easy listening,sexy,"
    "catchy,funk,electro,heavy metal,progressive rock,60s,rnb,indie pop,sad,house,happy"
)
TAGS = _TAG_NAMES.split(",")

# A source for each tag, because a song can lack any one of them.
ARTIST = FeatureSource("artist", 1, (Facet("Artist", 32, "the artist tag", usual=0.3, from_tags=True),))
GENRE = FeatureSource("genre", 1, (Facet("Genre", 24, "the genre tag", usual=0.3, from_tags=True),))
ERA = FeatureSource("era", 1, (Facet("Era", 6, "the year tag", usual=0.3, from_tags=True),))

SOURCES = (SOUND, STYLE, ARTIST, GENRE, ERA)
# Raise it to have every song analysed again, such as for a better tempo, without changing any source.
ANALYSER = 3
