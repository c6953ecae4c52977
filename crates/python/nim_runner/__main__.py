"""The `runner` command."""

import glob
import signal
import sys

from . import _native


def main() -> int:
    # The command line handles Ctrl-C itself, and Python must not raise it again afterwards.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = "runner" if __name__ == "__main__" else sys.argv[0]
    words = sys.argv[1:]
    if sys.platform == "win32":
        # The shells there leave patterns such as logs/*.jsonl to the program.
        words = [path for word in words for path in sorted(glob.glob(word)) or [word]]
    return _native.main([program, *words])


if __name__ == "__main__":
    sys.exit(main())
