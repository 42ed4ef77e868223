"""The process in which the app runs slow operations, so that it never loads TensorFlow itself.

It reads one pickled job from the app that started it, and writes JSON lines back.
"""

import json
import os
import pickle
import signal
import sys
import threading

import wells
from wells.store import commits

from .jobs import Job


def _send(**message: object) -> None:
    print(json.dumps(message), flush=True)


def _stop_with_the_app() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the app's end of the pipe closes
    os._exit(1)


def main() -> None:
    job: Job = pickle.load(sys.stdin.buffer)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    threading.Thread(target=_stop_with_the_app, daemon=True).start()
    try:
        _send(
            notes=job(
                lambda activity, done: _send(activity=activity, done=done, has_stored=commits.count > 0)
            )
        )
    except wells.WellsError as error:
        _send(error=str(error))
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    main()
