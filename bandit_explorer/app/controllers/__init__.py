"""The commands behind the menus, and the layout of plots and docks."""
