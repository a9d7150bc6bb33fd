"""The descriptor's layout, apart from the code that computes it so that reading it costs no imports."""

from playlistgen.domain import Facet

# Raise it whenever `describe` would give other values for the same file.
DESCRIPTOR_VERSION = 2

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


def values_of(name: str) -> slice:
    place = [facet.name for facet in FACETS].index(name)
    return slice(start := sum(facet.size for facet in FACETS[:place]), start + FACETS[place].size)
