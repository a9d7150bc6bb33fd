"""Linux. What speaks to the session bus is imported late, since it would hold up the launch."""

from playlistgen.gui.desktop.system import MediaControls, Request, System
from playlistgen.gui.hub.hub import Hub


class Linux(System):
    def media_controls(self, hub: Hub, come_forward: Request, leave: Request) -> MediaControls:
        from playlistgen.gui.desktop.session_bus import SessionBus

        return SessionBus(hub, come_forward, leave)

    def check(self) -> str:
        from playlistgen.gui.desktop.session_bus import reach_bus

        reach_bus()
        return "the session bus answers, for media keys and notifications"


SYSTEM = Linux()
