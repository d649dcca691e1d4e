"""Has an installed Reviewer do its jobs, with no Python on its path and no network.

Run it with the project's own Python, which makes the contracts and tiny base models. The window needs a
screen: on Linux, `xvfb-run -a` gives one. On Windows it needs an administrator, to add a firewall rule.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from reviewer.errors import UserError
from reviewer.matter.matter import Matter
from tests.papers import write_table
from tests.shipping import jobs

_PATIENCE = 900  # Seconds.
_NEEDED = (
    *("SYSTEMROOT", "USERNAME", "DISPLAY", "XAUTHORITY", "LANG", "QT_QPA_PLATFORM", "OMP_NUM_THREADS"),
    "KMP_AFFINITY",  # See windows/wine.sh.
)


@contextmanager
def no_network(programs: set[Path]) -> Iterator[list[str]]:
    """Gives the words to put before a command."""
    if sys.platform == "linux":
        yield [shutil.which("unshare") or "unshare", "--net", *["--map-root-user"] * bool(os.geteuid())]
    elif sys.platform == "darwin":
        yield [
            "/usr/bin/sandbox-exec",
            "-p",
            "(version 1) (allow default) (deny network-outbound (remote ip))",
        ]
    else:
        firewall, name = ["netsh", "advfirewall", "firewall"], "name=Reviewer-check"
        try:
            for each in programs:
                rule = [*firewall, "add", "rule", name, "dir=out", "action=block", f"program={each}"]
                subprocess.run(rule, check=True)
            yield []
        finally:
            subprocess.run([*firewall, "delete", "rule", name], check=True)


class Trial:
    def __init__(self, before: list[str], program: Path, window: Path, folder: Path) -> None:
        self._before, self._program, self._window, self._folder = before, program, window, folder
        self._home, self.temporary = folder / "data", folder / "temporary"
        self.temporary.mkdir()
        self._environment = {name: os.environ[name] for name in _NEEDED if name in os.environ}
        self._environment |= dict.fromkeys(("PATH", "HOME", "USERPROFILE"), str(folder))
        self._environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.temporary))
        self._environment["REVIEWER_HOME"] = str(self._home)

    def run(self, *arguments: object, status: int = 0) -> str:
        command = [*self._before, str(self._program), *map(str, arguments)]
        where = {"env": self._environment, "cwd": self._folder}
        done = subprocess.run(command, **where, capture_output=True, encoding="utf-8", timeout=_PATIENCE)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    def command_line(self, _run: object, folder: Path) -> None:
        jobs.review(self.run, jobs.write_contracts(folder / "contracts"), folder)

    def window(self, _run: object, folder: Path) -> None:
        contracts = jobs.write_contracts(folder / "contracts")
        command = [*self._before, str(self._window), str(contracts)]
        with subprocess.Popen(command, env=self._environment, cwd=self._folder) as window:
            try:
                deadline = time.monotonic() + _PATIENCE
                while self._states(folder) != ["scanned"] * 3:
                    assert window.poll() is None and time.monotonic() < deadline, self._states(folder)
                    time.sleep(1)
            finally:
                window.kill()
        [matter] = self._home.glob("matters/*.reviewer")
        self.run("export", matter, "--csv", findings := folder / "findings.csv")
        rows = findings.read_text(encoding="utf-8-sig").splitlines()
        assert any("Scan 契約" in row and "Delaware" in row for row in rows)

    def forbidden(self, _run: object, folder: Path) -> None:
        table = write_table(folder / "Topics.csv")
        said = self.run("train", table, "--kind", "generative", "-o", folder / "model", status=1)
        assert "administrator has switched off downloads" in said, said

    def _states(self, scratch: Path) -> list[str]:
        """From a copy, as the window has the matter to itself."""
        for matter in self._home.glob("matters/*.reviewer"):
            with suppress(UserError, OSError), closing(Matter(Path(shutil.copy(matter, scratch)))) as copy:
                return [file.state for file in copy.files.values()]
        return []


def all_jobs(trial: Trial) -> dict[str, Callable[..., None]]:
    found: dict[str, Callable[..., None]] = {"review": trial.command_line, "window": trial.window}
    found["quick"] = jobs.teach_quickly
    for family in jobs.GENERATIVE:
        found[family] = partial(jobs.teach_labels, family=family, lora=4 * (family == "llama"))
    # ELECTRA stands for the architectures that are in the build only as source.
    for family in ("bert", "mpnet", "modernbert", "electra"):
        found[family] = partial(jobs.teach_clauses, family=family)
    found["roberta"] = partial(
        jobs.teach_clauses, family="roberta", method="published", clause="Data breach", window=64
    )
    found["tagger"] = jobs.teach_tags
    found["longformer"] = partial(jobs.teach_tags, family="longformer", strategy="long", epochs=1)
    return found | {"language-model": jobs.pretrain}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the `reviewer` command")
    parser.add_argument("jobs", nargs="*", help="such as review, window or gpt2 (default: all)")
    parser.add_argument("--forbidden", action="store_true", help="it was installed with downloads forbidden")
    options = parser.parse_args()
    program = options.program.absolute()
    windowed = program.with_name("reviewerw.exe")
    window = windowed if windowed.exists() else program
    with (
        tempfile.TemporaryDirectory(prefix="Prüfung 契約 ", ignore_cleanup_errors=True) as scratch,
        no_network({program, window}) as before,
    ):
        trial = Trial(before, program, window, Path(scratch))
        known, failed = all_jobs(trial), []
        if options.forbidden:
            known["forbidden"] = trial.forbidden
        for name in options.jobs or known:
            (folder := Path(scratch, name)).mkdir()
            try:
                known[name](trial.run, folder)
                print(f"{name}: done", flush=True)
            except AssertionError as error:
                failed.append(name)
                print(f"{name}: FAILED {error}", flush=True)
        if left := [each.name for each in trial.temporary.rglob("*") if each.is_file()]:
            sys.exit(f"Temporary files were left: {left}")
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
