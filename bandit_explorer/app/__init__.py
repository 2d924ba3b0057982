"""The window: its actions, state, documents, jobs, panels, controllers, dialogs and export."""
