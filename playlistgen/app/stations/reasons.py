"""Why a station picked a song, in words."""

from playlistgen.app.stations.picker import Pick
from playlistgen.app.stations.station import Station
from playlistgen.app.stations.taste import Taste


def reason_for(station: Station, taste: Taste, pick: Pick) -> str:
    resemblance = taste.resemblance(pick.song_id)
    adventure = pick.adventure
    if resemblance is None:
        steering_away = len(taste.examples.rejected) and not len(taste.examples.accepted)
        return "Unlike what you skipped" if steering_away else "Picked to find out what you like"
    model = station.library.song(resemblance.song_id)
    like = f"{' and '.join(resemblance.facets) or 'A sound'} like “{model.title}”"
    return f"Something different. {like}" if adventure else like
