"""mixes: listing the day's."""

from argparse import Namespace

from playlistgen.cli.common import Commands, add_json, open_library, print_json, say
from playlistgen.domain import counted, song_json


def register(commands: Commands) -> None:
    add_json(commands.add("mixes", mixes, "list today's mixes; `playlist --from NAME` exports one"))


def mixes(options: Namespace) -> None:
    from playlistgen.app.mixes.renewing import todays_mixes

    with open_library(options) as library:
        found = [(mix, library.songs_by_id(mix.song_ids)) for mix in todays_mixes(library)]
    if options.json:
        print_json([{"name": mix.name, "kind": mix.kind, "songs": list(map(song_json, songs))} for mix, songs in found])
        return
    for mix, songs in found:
        print(f"{mix.name}\t{mix.kind}\t{counted(len(songs), 'song')}")
    if not found:
        say("There are no mixes yet. They need some 15 analysed songs.")
