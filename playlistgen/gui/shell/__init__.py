"""The window that holds the views: launching, the sidebar and the menus."""
