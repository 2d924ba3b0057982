from bandit_explorer.cli import main

raise SystemExit(main())
