"""The student's process. It starts afresh, and never imports a check, a solution or nbgrader.

On Linux one warm parent imports the libraries and forks a child for each student. The parent
only ever sees the child's pipes, and reads nothing from them.
"""

import contextlib
import gc
import json
import os
import random
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import BinaryIO

import matplotlib.pyplot  # noqa: F401  (students' own cells draw with it)
import numpy as np
import scipy.optimize  # noqa: F401

from svmcourse.engine.sandbox.shell import GradingShell
from svmkit.serving import Message, serve


def serve_one_student() -> None:
    """Without a warm parent: talk over standard input and output."""
    _serve(GradingShell.create(), os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), "")


def fork_for_each_student() -> None:
    """Standard input is a socket, which brings a pair of pipes for each student."""
    from svmcourse.engine.sandbox.confinement import readable

    kit, *private = sys.argv[1:]
    sys.path.insert(0, kit)
    with contextlib.suppress(Exception):  # it only warms the imports; each child runs it again
        exec(Path(kit, "setup.txt").read_bytes(), {})
    shell = GradingShell.create()
    shell.run("pass")
    readable(tuple(private))
    gc.freeze()
    control = socket.socket(fileno=os.dup(0))
    while pipes := socket.recv_fds(control, 1, 2)[1]:
        if not (child := os.fork()):
            try:
                control.close()
                _serve(shell, os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb"), kit)
            finally:
                os._exit(0)
        for pipe in pipes:
            os.close(pipe)
        control.sendall(child.to_bytes(8, "big"))
        control.recv(1)  # the grader is done with the child, or has itself died
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    os._exit(0)


def _serve(shell: GradingShell, requests: BinaryIO, responses: BinaryIO, kit: str) -> None:
    """`kit` is the warm parent's folder. Without a parent, nothing is confined."""

    def exchange(message: Message) -> Message:
        responses.write(json.dumps(message).encode() + b"\n")
        responses.flush()
        return json.loads(requests.readline())

    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    start = json.loads(requests.readline())
    os.chdir(start["scratch"])
    sys.path.insert(0, start["scratch"])
    tempfile.tempdir = os.environ["HOME"] = start["scratch"]
    gaps = ["read and change your files, use the network, start processes and fill the memory"]
    if kit:
        from svmcourse.engine.sandbox.confinement import confine

        gaps = confine(**start, kit=kit)
    _make_chance_repeat()
    request = exchange({"gaps": gaps})
    while True:
        if request["action"] == "run":
            request = exchange(shell.run(request["code"]))
        else:
            request = exchange(serve(shell.user_ns, request, exchange))


def _make_chance_repeat() -> None:
    """An answer with an unseeded random start gets the same marks on every run."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
