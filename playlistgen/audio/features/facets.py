"""The descriptor's layout. It is apart from the code that computes it, which is slow to import."""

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
