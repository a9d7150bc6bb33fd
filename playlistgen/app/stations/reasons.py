"""Why a station picked a song, in words."""

from playlistgen.app.library import Library
from playlistgen.app.stations.picker import Pick
from playlistgen.app.stations.taste import Taste


def reason_for(library: Library, taste: Taste, pick: Pick) -> str:
    resemblance = taste.resemblance(pick.song_id)
    if resemblance is None:
        steering_away = len(taste.examples.rejected) and not len(taste.examples.accepted)
        return "Unlike what you skipped" if steering_away else "Picked to find out what you like"
    titles = [song.title for song in library.songs_by_id([resemblance.song_id])]
    like = f"{' and '.join(resemblance.facets) or 'A sound'} like “{''.join(titles)}”"
    return f"Something different. {like}" if pick.adventure else like
