import sys

from linkcast.cli import main

sys.exit(main())
