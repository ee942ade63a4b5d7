import sys

from bayeslab.cli import main

sys.exit(main())
