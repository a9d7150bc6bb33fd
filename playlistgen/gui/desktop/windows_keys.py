"""The keyboard's media keys on Windows, also while another window has the focus."""

import ctypes
import sys
import threading
from collections.abc import Callable, Mapping

NEXT, PREVIOUS, STOP, PLAY_PAUSE = 0xB0, 0xB1, 0xB2, 0xB3
_HOTKEY_MESSAGE, _NO_REPEAT = 0x0312, 0x4000


def listen(actions: Mapping[int, Callable[[], object]]) -> None:
    """Until the process ends. A key that another program holds stays with it."""

    def serve() -> None:
        if sys.platform == "win32":
            from ctypes import wintypes

            user32 = ctypes.windll.user32
            message = wintypes.MSG()
            for key in actions:
                user32.RegisterHotKey(None, key, _NO_REPEAT, key)
            while user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
                if message.message == _HOTKEY_MESSAGE:
                    actions[message.wParam]()

    threading.Thread(target=serve, name="media keys", daemon=True).start()
