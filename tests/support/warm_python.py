"""New processes of Python that have the package loaded already, which saves half a second each.

A server loads the package, but not Qt, and forks for each command line. The fork has its own
session, folder, variables and streams, and it ends as Python does. Only Linux forks safely.

A test of what gets imported, or of a variable that Python reads as it starts, needs `subprocess`.
"""

import gc
import os
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from pathlib import Path
from types import ModuleType

PATIENCE_S = 120
LOADED = ("bandit_explorer.api.public", "bandit_explorer.cli.program")
STDOUT = 1
STDERR = 2


class ColdPython:
    """What stands in for `WarmPython` on the other systems."""

    def start(self, *words, stdout, stderr, cwd=None, env=None):
        command = [sys.executable, *words]
        return subprocess.Popen(command, stdout=stdout, stderr=stderr, cwd=cwd, env=env)

    def run(self, *words, cwd=None, env=None):
        command = [sys.executable, *words]
        options = {"capture_output": True, "encoding": "utf-8", "timeout": PATIENCE_S}
        return subprocess.run(command, cwd=cwd, env=env, **options)

    def close(self):
        pass


class WarmPython:
    """The tests' side of the server, which has one fork at a time."""

    def __init__(self):
        ours, theirs = socket.socketpair()
        with theirs:
            command = [sys.executable, "-P", __file__, str(theirs.fileno())]
            self._server = subprocess.Popen(command, pass_fds=[theirs.fileno()])
        self._pipe = Connection(ours.detach())

    def start(self, *words, stdout, stderr, cwd=None, env=None):
        """Start `python WORDS`, which are `-c CODE`, `-m MODULE` or a file, and then arguments.

        The two streams are file descriptors.
        """
        variables = dict(os.environ if env is None else env)
        self._pipe.send(([str(word) for word in words], cwd or Path.cwd(), variables))
        for stream in (stdout, stderr):
            send_handle(self._pipe, stream, self._server.pid)
        return Fork(self._pipe)

    def run(self, *words, cwd=None, env=None):
        """Run `python WORDS` to its end, and give its status and the text that it printed."""
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            streams = {"stdout": out.fileno(), "stderr": err.fileno()}
            with self.start(*words, cwd=cwd, env=env, **streams) as fork:
                status = fork.wait(PATIENCE_S)
            out.seek(0)
            err.seek(0)
            printed = out.read().decode(), err.read().decode()
        return subprocess.CompletedProcess(words, status, *printed)

    def close(self):
        self._pipe.close()
        self._server.wait()


class Fork:
    """A running command line. Its methods are those of a `Popen`, and its block ends it."""

    def __init__(self, pipe):
        self._pipe = pipe
        self.pid = pipe.recv()
        self.returncode = None

    def poll(self, timeout=0):
        if self.returncode is None and self._pipe.poll(timeout):
            self.returncode = self._pipe.recv()
        return self.returncode

    def wait(self, timeout):
        assert self.poll(timeout) is not None, "the process has not ended"
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()
        self.wait(PATIENCE_S)
        self._pipe.send("collect")  # Until now, no other process could be given its id.


def serve(pipe):
    """Fork for each request. Only a fork returns, with the words that it is to run."""
    for module in LOADED:
        import_module(module)
    gc.freeze()  # A fork that searched these objects for garbage would have to copy them.
    while True:
        words, folder, variables = pipe.recv()
        streams = {STDOUT: recv_handle(pipe), STDERR: recv_handle(pipe)}
        pid = os.fork()
        if pid == 0:
            pipe.close()
            become_a_new_process(folder, variables, streams)
            return words
        for stream in streams.values():
            os.close(stream)
        pipe.send(pid)
        ending = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
        pipe.send(ending.si_status if ending.si_code == os.CLD_EXITED else -ending.si_status)
        pipe.recv()
        os.waitpid(pid, 0)


def become_a_new_process(folder, variables, streams):
    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number, stream in streams.items():
        os.dup2(stream, number)
        os.close(stream)
    sys.stdout = sys.__stdout__ = os.fdopen(STDOUT, "w", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(STDERR, "w", buffering=1, closefd=False)


def run_as_main(words):
    sys.path.insert(0, str(Path.cwd()))
    if words[0] == "-c":
        sys.argv = ["-c", *words[2:]]
        main = sys.modules["__main__"] = ModuleType("__main__")
        exec(words[1], vars(main))
    elif words[0] == "-m":
        sys.argv = words[1:]
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = words
        runpy.run_path(str(Path(words[0]).absolute()), run_name="__main__")


if __name__ == "__main__":
    try:
        command_line = serve(Connection(int(sys.argv[1])))
    except EOFError:  # The tests are over.
        sys.exit()
    run_as_main(command_line)
