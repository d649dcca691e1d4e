"""The picture of a disagreement, for screenshots.py. It starts a matter of its own."""

import shutil
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from reviewer.gui.team.disagreements_dialog import DisagreementsDialog
from reviewer.gui.window.welcome import SAMPLE
from reviewer.matter import edits
from reviewer.matter.matter import Matter
from reviewer.matter.storage.profile import Profile, save_profile


def take_pictures(window: Any, wait: Callable[..., None], images: Path, scratch: Path) -> None:
    state = window.review_state
    window.opening.start_afresh(lambda: state.add([SAMPLE]))
    wait(lambda: len(state.files) == 1 and state.files[0].state == "scanned")
    ours, file_id = state.review.path, state.files[0].id
    state.put_away()
    theirs = Path(shutil.copy(ours, scratch / "Theirs.reviewer"))
    for path, name, verdict, note in (
        (ours, "Alex", "accepted", "The cap is low for a deal of this size."),
        (theirs, "Sam", "rejected", "Check against the order form."),
    ):
        save_profile(Profile(name))
        with closing(Matter(path)) as matter:
            caps = (each for each in matter.load(file_id).highlights if each.clause == "Cap On Liability")
            key = max(caps, key=lambda each: each.score or 0).key
            matter.edit(file_id, lambda now, k=key, v=verdict: edits.decide(now, [k], v))
            matter.edit(file_id, lambda now, k=key, n=note: edits.set_note(now, k, n))
    save_profile(Profile())
    window.opening.open_paths([ours])
    wait(lambda: state.review)
    team = state.review.team
    team.merge_copy(team.read_copy(theirs, lambda *_: None).result(), False, lambda *_: None)
    wait(window.commands.disagreements.isEnabled)
    window.commands.disagreements.trigger()
    dialog = window.findChild(DisagreementsDialog)
    dialog.list.setCurrentIndex(dialog.list.rows.index(1))
    wait()
    dialog.grab().save(str(images / "disagreements.png"), quality=0)
    dialog.close()
