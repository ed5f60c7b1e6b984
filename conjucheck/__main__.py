from conjucheck.cli import main

raise SystemExit(main())
