"""The `runner` command."""

import signal
import sys

from . import _native


def main() -> int:
    # The command line handles Ctrl-C itself, and Python must not raise it again afterwards.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = "runner" if __name__ == "__main__" else sys.argv[0]
    return _native.main([program, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
