"""The window: its actions, state, jobs, panels, controllers, dialogs and export."""
