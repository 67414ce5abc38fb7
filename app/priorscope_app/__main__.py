from priorscope_app.cli import main

raise SystemExit(main())
