"""The descriptor's layout, apart from the code that computes it so that reading it costs no imports."""

from playlistgen.domain import Facet

# Raise it whenever `describe` would give other values for the same file.
DESCRIPTOR_VERSION = 1

FACETS = (
    Facet("Tone", 20, "dark or bright, thin or full"),
    Facet("Texture", 210, "the blend of instruments and voices"),
    Facet("Movement", 20, "how quickly the sound changes"),
    Facet("Rhythm", 72, "the pulse, from bass to treble"),
    Facet("Grit", 16, "clean notes or noise and distortion"),
    Facet("Harmony", 18, "the kinds of chord, in any key"),
)
