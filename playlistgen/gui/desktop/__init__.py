"""Meeting the desktop: media keys, the tray, notifications and second launches."""
