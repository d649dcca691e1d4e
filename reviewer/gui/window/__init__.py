"""The main window: its bars, menus and side panes, and the state that its screens share."""
