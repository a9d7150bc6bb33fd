"""rate, info, lyrics, correct and same: what is known of a song besides its sound."""

from argparse import Namespace

from playlistgen.cli.common import (
    Commands,
    add_json,
    open_library,
    print_json,
    say,
    whole_number,
)
from playlistgen.domain import (
    CORRECTABLE,
    MOST_STARS,
    NotFoundError,
    counted,
    describe_song,
    one_line,
    shown_path,
    song_json,
)


def register(commands: Commands) -> None:
    parser = commands.add("rate", rate, "give a song stars")
    parser.add_argument("song", metavar="SONG")
    parser.add_argument("stars", type=whole_number(0, MOST_STARS), metavar="STARS", help="0 takes them away")

    parser = commands.add("info", info, "show all that is known of a song")
    parser.add_argument("song", metavar="SONG")
    add_json(parser)
    commands.add("lyrics", lyrics, "show a song's words").add_argument("song", metavar="SONG")

    parser = commands.add("correct", correct, "correct tags in the library; music files are never written")
    parser.add_argument("songs", nargs="*", metavar="SONG")
    parser.add_argument("--search", metavar="QUERY", help="correct every song that matches")
    for name in CORRECTABLE:
        parser.add_argument(f"--{name.replace('_', '-')}")
    parser.add_argument("--take-back", action="store_true", help="show the files' own tags again")

    parser = commands.add("same", same, "say that two songs are one and share their history, or list those in doubt")
    parser.add_argument("songs", nargs="*", metavar="SONG")
    parser.add_argument(
        "--doubt", type=whole_number(1, 10**9), metavar="N", help="the pair with that number in the list"
    )
    parser.add_argument("--not", dest="differ", action="store_true", help="they are not the same song")


def rate(options: Namespace) -> None:
    with open_library(options) as library:
        library.opinions.rate([library.find_song(options.song).id], options.stars)


def info(options: Namespace) -> None:
    from playlistgen.app.library.corrections import corrections_of
    from playlistgen.app.library.song_files import file_facts

    with open_library(options) as library:
        song = library.find_song(options.song)
        kind, tags = file_facts(library, song)
        copies = [copy for copy in library.other_copies(song.id) if copy.playable]
        in_file = {name: each.in_file for name, each in corrections_of(library, [song.id]).get(song.id, {}).items()}
    if options.json:
        print_json(song_json(song) | {"format": kind, "tags": tags, "corrected_from": in_file})
        return
    for name in CORRECTABLE:
        if (value := getattr(song, name)) or name in in_file:
            note = f" (corrected from “{in_file[name] or ''}”)" if name in in_file else ""
            print(f"{name.replace('_', ' ').capitalize()}\t{value or ''}{note}")
    for name, text in (describe_song(song) | {"Format": kind, "File": shown_path(song.path)} | tags).items():
        print(f"{name}\t{text}")
    for copy in copies:
        print(f"Same song as\t{shown_path(copy.path)}")


def lyrics(options: Namespace) -> None:
    from playlistgen.app.library.song_files import lyrics_of

    with open_library(options) as library:
        song = library.find_song(options.song)
        if not (lines := lyrics_of(library, song).lines):
            raise NotFoundError(f"“{song.title}” has no lyrics in its tags, and no .lrc file beside it.")
    print("\n".join(lines))


def correct(options: Namespace) -> None:
    from playlistgen.app.library.corrections import correct_tags, take_back_corrections

    typed = {name: text for name in CORRECTABLE if (text := getattr(options, name)) is not None}
    if bool(options.songs) == bool((options.search or "").strip()):
        options.usage_error("give songs, or --search")
    if bool(typed) == options.take_back:
        options.usage_error("give the right tags, such as --album NAME, or --take-back")
    with open_library(options) as library:
        song_ids = [library.find_song(song).id for song in options.songs] or library.song_ids(options.search)
        if not song_ids:
            raise NotFoundError(f"No song matches “{one_line(options.search)}”.")
        if typed:
            correct_tags(library, song_ids, typed)
        else:
            take_back_corrections(library, song_ids)
    say(f"{counted(len(song_ids), 'song')} {'corrected' if typed else 'as tagged again'}.")


def same(options: Namespace) -> None:
    if len(options.songs) not in ((0,) if options.doubt else (2,) if options.differ else (0, 2)):
        options.usage_error("give two songs, or --doubt N")
    with open_library(options) as library:
        doubts = library.doubts()
        if not (options.songs or options.doubt):
            for number, (lost, found, reason) in enumerate(doubts, 1):
                print(f"{number}\t{lost.caption}\t{lost.album}\t{shown_path(found.path)}\t{reason}")
            say("To settle one: playlistgen same --doubt N [--not]" if doubts else "No song is in doubt.")
            return
        if options.doubt and options.doubt > len(doubts):
            raise NotFoundError(f"There is no doubt number {options.doubt}. `playlistgen same` lists them.")
        song, other = doubts[options.doubt - 1][:2] if options.doubt else map(library.find_song, options.songs)
        if options.differ and song.id == other.id:  # one has taken the other's place, so both names lead to it
            other = next(iter(library.other_copies(song.id)), other)
        (library.not_same_song if options.differ else library.same_song)(song.id, other.id)
    say(
        "Each now has its own history."
        if options.differ
        else f"“{song.caption}” and “{other.caption}” share their history."
    )
