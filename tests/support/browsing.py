from playlistgen.app.library.browsing import list_groups


def groups(library, grouping, search=""):
    return {group.title: group.song_ids for group in list_groups(library, grouping, search)}
