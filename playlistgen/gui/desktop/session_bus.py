"""MPRIS and notifications, over the session bus, which has a thread of its own.

Without a bus the app simply goes on.
"""

import asyncio
import html
import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dbus_fast import Message, MessageType, NameFlag, RequestNameReply, Variant
from dbus_fast.aio import MessageBus

from playlistgen.domain import Song
from playlistgen.gui.desktop import mpris
from playlistgen.gui.desktop.system import MediaControls
from playlistgen.gui.hub.hub import Hub

_NAME, _PATH = "org.mpris.MediaPlayer2.playlistgen", "/org/mpris/MediaPlayer2"
_NOTIFICATIONS = ("org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.freedesktop.Notifications")
_ANSWER_SECONDS = 5


def reach_bus() -> None:
    async def connect() -> None:
        bus = await asyncio.wait_for(MessageBus().connect(), _ANSWER_SECONDS)
        bus.disconnect()

    asyncio.run(connect())


class SessionBus(MediaControls):
    def __init__(self, hub: Hub, come_forward: Callable[[], object], leave: Callable[[], object]) -> None:
        self._application = mpris.ApplicationInterface(hub, come_forward, leave)
        self._player = mpris.PlayerInterface(hub)
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._bus: MessageBus | None = None
        self._notification = 0
        self._thread = threading.Thread(target=self._run, name="bus", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        try:
            self._loop.run_until_complete(self._serve())
        except Exception as error:
            logging.getLogger(__name__).info("No session bus: %s", error)
        finally:
            self._loop.close()

    async def _serve(self) -> None:
        bus = self._bus = await MessageBus().connect()
        for interface in (self._application, self._player):
            bus.export(_PATH, interface)
        if await bus.request_name(_NAME, NameFlag.DO_NOT_QUEUE) is RequestNameReply.EXISTS:  # another library's
            await bus.request_name(f"{_NAME}.instance{os.getpid()}")
        await self._closing.wait()
        bus.disconnect()
        await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]

    def _soon(self, action: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(action)

    def announce(self) -> None:
        self._soon(self._player.announce)

    def show_art(self, song: Song, picture: Path) -> None:
        self._player.art = song.id, picture
        self.announce()

    def notify(self, title: str, text: str, picture: Path | None) -> bool:
        async def send(bus: MessageBus) -> None:
            abilities = await bus.call(Message(*_NOTIFICATIONS, "GetCapabilities"))
            if abilities.message_type is MessageType.ERROR:
                return
            body = html.escape(text, quote=False) if "body-markup" in abilities.body[0] else text
            hints = {"transient": Variant("b", True), "desktop-entry": Variant("s", "playlistgen")}
            icon = picture.as_uri() if picture else "playlistgen"
            values = ["playlistgen", self._notification, icon, title, body, [], hints, -1]
            reply = await bus.call(Message(*_NOTIFICATIONS, "Notify", signature="susssasa{sv}i", body=values))
            self._notification = 0 if reply.message_type is MessageType.ERROR else reply.body[0]

        self._soon(lambda: self._bus and self._loop.create_task(send(self._bus)))
        return self._thread.is_alive()

    def close(self) -> None:
        self._soon(self._closing.set)
        self._thread.join(1)
