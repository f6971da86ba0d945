"""`python -m comity` runs the binary."""

import os
import signal
import subprocess
import sys

from ._binary import find_binary
from ._errors import StartError


def main() -> None:
    try:
        command = [find_binary(), *sys.argv[1:]]
        if sys.platform == "win32":
            # Windows cannot replace a process. The child hears Ctrl-C itself, and needs time to settle.
            signal.signal(signal.SIGINT, lambda *_: None)
            sys.exit(subprocess.call(command))
        os.execvp(command[0], command)
    except (StartError, OSError) as error:
        sys.exit(f"comity: {error}")


if __name__ == "__main__":
    main()
