"""Meeting the desktop: MPRIS, media keys, the tray, notifications and second launches."""
