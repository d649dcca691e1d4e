"""Watches a program and all its children from the kernel's side, where native code cannot go unseen."""

import codecs
import os
import re
import subprocess
import tempfile
from pathlib import Path

_CALLS = "trace=%network,openat,openat2,?open,?creat"
_CONTACT = re.compile(r"\b(connect|bind|sendto|sendmsg|sendmmsg)\(.*sa_family=AF_(INET|PACKET)")
# The C library reads these before it asks anyone about a name, or else it asks a service on this machine.
_LOOK_UP = re.compile(r"/etc/(hosts|resolv\.conf|host\.conf)\b|/systemd/resolve/|/avahi-daemon/|hosts\\0")
_WRITE = re.compile(r'\bopen(?:at2?)?\([^"]*"(/[^"]*)", [^)]*O_(?:WRONLY|RDWR)')


class Watcher:
    def __init__(self, folder, environment):
        self._folder, self._environment = folder, environment
        self.said = ""  # All that went to standard error.

    def run(self, *command, status=0):
        """Ends when the last child has. Returns standard output."""
        handle, trace = tempfile.mkstemp(dir=self._folder, suffix=".trace")
        os.close(handle)
        strace = ["strace", "--follow-forks", "--seccomp-bpf", "-qq", "-e", _CALLS, "-o", trace]
        done = subprocess.run(
            [*strace, *map(str, command)], env=self._environment, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == status, done.stdout + done.stderr
        self.said += done.stderr
        return done.stdout

    @property
    def calls(self):
        traces = self._folder.glob("*.trace")
        return [line for trace in traces for line in trace.read_text(encoding="ascii").splitlines()]

    @property
    def contacts(self):
        return [line for line in self.calls if _CONTACT.search(line)]

    @property
    def look_ups(self):
        return [line for line in self.calls if _LOOK_UP.search(line)]

    @property
    def written(self):
        names = {found[1] for line in self.calls if (found := _WRITE.search(line))}
        return {Path(os.fsdecode(codecs.escape_decode(name)[0])) for name in names}
