from bandit_explorer.cli import main_without_console

raise SystemExit(main_without_console())
