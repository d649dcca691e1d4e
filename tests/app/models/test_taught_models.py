"""Teaching from a matter, and the library, with the shipped encoder."""

import json
import shutil
import time
import zipfile
from dataclasses import replace

import pymupdf
import pytest

from reviewer.app.events import Crashed, Notice
from reviewer.app.models import model_store
from reviewer.app.models.kinds.table import ADAPTER, CLAUSE_FINDER, QUICK_FINDER
from reviewer.app.review import open_review
from reviewer.app.teach import training_plan
from reviewer.app.teach.examples_from_decisions import MatterExamples
from reviewer.app.teach.training_plan import TrainingPlan
from reviewer.cascade.card import read_card, write_card
from reviewer.cli import main
from reviewer.errors import UserError
from reviewer.matter import edits
from reviewer.matter.storage import encryption
from reviewer.shipped import CLAUSE_MODEL
from tests.papers import BREACH, CLAUSES, agreement, write_agreements, write_cuad

WAIT = 120
CLAUSE = "Data breach notice"


def until(condition):
    deadline = time.monotonic() + WAIT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Office:
    def __init__(self, folder):
        self.folder, self.review, self.heard = folder, None, []

    def open(self, name="Quillon"):
        self.close()
        path = self.folder / f"{name}.reviewer"
        self.review = open_review(path, self.heard.append, create=not path.exists()).result(WAIT)
        self.review.start()
        return self.review

    def close(self):
        if self.review:
            self.review.close()

    def add(self, *paths):
        ids = self.review.intake.add(paths).result(WAIT)
        self.settle()
        return ids

    def settle(self):
        until(lambda: not self.review.unfinished and not self.review.progress.running)

    def load(self, file_id):
        return self.review.ask(lambda matter: matter.load(file_id)).result(WAIT)

    def mark(self, file_id, words, clause=CLAUSE):
        start = self.load(file_id).document.text.index(words)
        return (
            self.review.edit(file_id, edits.add_clause, clause, start, start + len(words))
            .result(WAIT)
            .keys[0]
        )

    def teach(self, kind=QUICK_FINDER, clause=CLAUSE, every_one=False):
        marks, teacher = self.review.example_source.marks().result(WAIT).only([clause]), self.review.teacher
        marks = marks.completed() if every_one else marks
        documents = tuple(each.hash for each in marks.contracts)
        teacher.begin(TrainingPlan(kind, clause, marks.description, documents=documents), marks)
        until(lambda: teacher.state.phase != "running")
        assert teacher.state.phase == "done", teacher.state.problem
        teacher.use().result(WAIT)
        self.settle()
        return teacher.state.recommended.slot

    def shown(self, file_id, clause=CLAUSE):
        found = (each for each in self.load(file_id).highlights if each.clause == clause and each.level <= 90)
        return [each.quote for each in sorted(found, key=lambda each: -(each.score or 1))]


@pytest.fixture
def office(tmp_path):
    office = Office(tmp_path)
    office.open()
    yield office
    office.close()
    assert not [event.error for event in office.heard if isinstance(event, Crashed)]


@pytest.fixture
def slot(office):
    """Of a model taught on three of six contracts."""
    for file_id, words in zip(
        office.add(*write_agreements(office.folder / "papers")), BREACH[:3], strict=False
    ):
        office.mark(file_id, words)
    return office.teach()


def test_it_finds_the_clause_in_other_words_and_no_change_of_model_changes_a_decision(office, slot):
    review, models = office.review, office.review.models
    assert [office.shown(n + 1)[0] for n in (3, 4, 5)] == list(BREACH[3:])
    assert office.shown(4, "Governing Law") == [CLAUSES["Law"][3]]
    key = next(
        each.key for each in office.load(4).highlights if each.quote == BREACH[3] and each.clause == CLAUSE
    )
    review.edit(4, edits.decide, [key], "accepted").result(WAIT)
    decisions = office.load(4).decisions
    assert decisions[key].model == models.find(slot).member.card.id

    for change in (
        lambda: models.switch(slot, False),
        lambda: models.switch(slot, True),
        lambda: models.delete(slot),
    ):
        change().result(WAIT)
        office.settle()
        assert office.load(4).decisions == decisions
        assert office.shown(4)[0] == BREACH[3]
        assert bool(office.shown(5)) == any(each.on for each in models.listed)
    assert not list(model_store.folder_of(review.path).iterdir())


def test_the_simpler_model_can_take_the_new_ones_place(office, slot):
    teacher = office.review.teacher
    teacher.take_keyword_model().result(WAIT)
    teacher.use().result(WAIT)
    office.settle()
    [model] = office.review.models.listed
    assert model.on and model.slot != slot
    assert not office.review.example_source.model_runner.loaded(model.member).weights.by_meaning.any()


def test_an_undecided_twin_of_an_example_is_found(office):
    """It would not be, if the rest of a half-reviewed contract counted against it."""
    path = office.folder / "twins.txt"
    path.write_text(agreement(0) + "".join(f"\n{n}. {BREACH[0]}\n" for n in range(6, 9)))
    office.mark(*office.add(path), BREACH[0])
    office.teach()
    assert office.shown(1)[:4] == [BREACH[0]] * 4


def test_it_learns_again_as_decisions_are_made(office, slot):
    before = office.review.card.id
    office.review.example_source.keep_learning().result(WAIT)
    assert office.review.card.id == before
    office.mark(4, BREACH[3])
    office.review.show(5)
    until(lambda: office.review.card.id != before)
    office.review.models.refresh().result(WAIT)
    [model] = office.review.models.listed
    assert (model.on, model.origin.name, model.origin.decisions) == (True, CLAUSE, 4)


def test_learning_again_remembers_in_which_contracts_every_one_was_marked(office):
    def model():
        office.review.models.refresh().result(WAIT)
        [listed] = office.review.models.listed
        return listed.origin.decisions, listed.member.card.types[0].examples

    for file_id, words in zip(
        office.add(*write_agreements(office.folder / "papers")), BREACH[:3], strict=False
    ):
        office.mark(file_id, words)
    office.teach(every_one=True)
    assert model() == (3, 3)  # Recall is measured only where every instance was marked.
    for number in (4, 5):
        office.open()
        office.mark(number, BREACH[number - 1])
        office.review.example_source.keep_learning().result(WAIT)
        assert model() == (number, 3)


def test_evaluate_leaves_out_the_contracts_that_taught_a_quick_model(office, slot, capsys):
    def evaluate(papers):
        marked = {n: (text, {CLAUSE: BREACH[n % 6]}) for n, text in enumerate(papers)}
        return main(
            ["evaluate", str(write_cuad(office.folder / "test.json", marked)), "--model", str(folder)]
        )

    folder, own = model_store.folder_of(office.review.path) / slot, [agreement(n) for n in range(6)]
    assert evaluate(own) == 1
    assert "taught on every one" in capsys.readouterr().err
    assert evaluate([*own, agreement(0).replace("Alderbrook", "Gorsefield")]) == 0
    said = capsys.readouterr()
    assert json.loads(said.out)["contracts"] == 1 and "as the model was taught on them: 6." in said.err

    write_card(replace(read_card(folder), trained_on=None), folder)  # As the first release saved it.
    assert evaluate(own) == 1
    assert "no record of the contracts" in capsys.readouterr().err


def test_adapting_moves_only_wording_like_what_was_decided(office):
    paths = write_agreements(office.folder / "papers", 3)
    twin = office.folder / "twin.txt"
    twin.write_text(agreement(0).replace("Alderbrook", "Gorsefield"))
    office.add(*paths, twin)
    clause, house_words = "Governing Law", CLAUSES["Staff"][0]
    before = [each for each in office.load(4).highlights if each.clause != clause]
    [key] = [x.key for x in office.load(1).highlights if (x.clause, x.quote) == (clause, CLAUSES["Law"][0])]
    office.review.edit(1, edits.decide, [key], "rejected").result(WAIT)
    office.mark(1, house_words, clause)
    office.teach(ADAPTER, clause)
    assert office.shown(4, clause) == [house_words]
    assert [each for each in office.load(4).highlights if each.clause != clause] == before
    assert office.shown(2, clause) == [CLAUSES["Law"][1]]


def test_a_protected_file_teaches_only_when_unlocked_and_leaves_no_words(office, monkeypatch):
    monkeypatch.setattr(encryption, "SCRYPT_COST", 2**10)
    path, words = office.folder / "secret.pdf", "Zanzibarite shall report any data breach at once."
    with pymupdf.open() as pdf:
        pdf.new_page().insert_textbox((50, 50, 550, 700), f"{agreement(1)}\n6. {words}")
        pdf.save(path, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open")
    office.add(path)
    office.review.intake.unlock(1, "open").result(WAIT)
    office.settle()
    office.mark(1, words)
    folder = model_store.folder_of(office.review.path) / office.teach()
    with zipfile.ZipFile(folder / "quick.npz") as arrays:
        kept = [*map(arrays.read, arrays.namelist()), *(file.read_bytes() for file in folder.iterdir())]
    assert not any(b"Zanzibarite" in data or b"secret" in data for data in kept)
    marks = office.open().example_source.marks().result(WAIT)
    assert (marks.contracts, marks.locked) == ((), 1)


def test_a_model_stays_in_its_matter_until_shared_and_is_then_off_elsewhere(office, slot):
    assert office.open("Other").models.listed == ()
    office.open().models.share(slot).result(WAIT)
    assert [(each.shared, each.on) for each in office.review.models.listed] == [(True, True)]
    assert [(each.shared, each.on) for each in office.open("Other").models.listed] == [(True, False)]


def test_a_matter_moved_without_its_models_says_so_and_keeps_its_decisions(office, slot):
    office.close()
    shutil.rmtree(model_store.folder_of(office.review.path))
    office.review = None
    office.open()
    office.settle()
    assert any(CLAUSE in event.message for event in office.heard if isinstance(event, Notice))
    assert office.shown(1) == [BREACH[0]]


def test_adding_the_matters_own_folder_adds_none_of_its_models(office, slot):
    office.add(office.folder)
    assert not [file.name for file in office.review.files if "reviewer-models" in file.source]


def test_the_command_line_scans_with_a_taught_model_alone_or_beside_the_shipped_one(office, slot, capsys):
    folder, path = model_store.folder_of(office.review.path) / slot, office.review.file(5).source

    def scanned(*options):
        assert main(["scan", path, "--format", "jsonl", *options]) == 0
        return {(each["clause"], each["text"]) for each in json.loads(capsys.readouterr().out)["findings"]}

    assert {clause for clause, _ in scanned("--model", str(folder))} == {CLAUSE}
    in_window = {
        (x.clause, x.quote) for x in office.load(5).highlights if x.level <= 90 and x.origin == "model"
    }
    assert scanned("--model", "shipped", "--model", str(folder)) == in_window


def test_an_exported_model_finds_the_same_elsewhere_and_a_bad_file_is_refused(office, slot):
    file, found = office.folder / "Данные.reviewer-model", office.shown(5)
    office.review.models.rename(slot, "Ours <b>").result(WAIT)
    office.review.models.export(slot, file).result(WAIT)
    models = office.open("Colleague").models
    with zipfile.ZipFile(file) as archive:
        good = {name: archive.read(name) for name in archive.namelist()}
    card = json.loads(good["model.json"])

    def with_files(changes):
        files = {name: data for name, data in (good | changes).items() if data is not None}
        if "contents.json" not in changes:
            files["contents.json"] = json.dumps(
                {"format": 1, "files": sorted(files.keys() - {"contents.json"})}
            )
        with zipfile.ZipFile(office.folder / "bad.reviewer-model", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return office.folder / "bad.reviewer-model"

    for changes, cause in (
        ({"contents.json": '{"format": 2}'}, "newer version"),
        ({"model.json": json.dumps(card | {"format": 99})}, "newer version"),
        ({"model.json": json.dumps(card | {"name": 7})}, "damaged"),
        ({"model.json": None}, "not a model"),
        ({"quick.npz": good["quick.npz"][:-200]}, "damaged"),
        ({"quick.npz": None}, "quick.npz is missing"),
        ({"../outside.json": "{}"}, "no part of a model"),
        ({"C:\\outside.json": "{}"}, "no part of a model"),
        ({"weights.pkl": "x"}, "no part of a model"),
        ({"vocab.txt": bytes(20_000_000)}, "unpacks to more"),
        ({f"{n}.json": "{}" for n in range(300)}, "limit"),
    ):
        with pytest.raises(UserError, match=cause) as refusal:
            models.import_model(with_files(changes)).result(WAIT)
        assert "draft-" not in str(refusal.value)
    assert not list(model_store.folder_of(office.review.path).iterdir())

    slot = models.import_model(file).result(WAIT)
    assert [(each.origin.name, each.on) for each in models.listed] == [("Ours <b>", False)]
    with pytest.raises(UserError, match="here already"):
        models.import_model(file).result(WAIT)
    models.switch(slot, True).result(WAIT)
    office.add(office.folder / "papers" / "Elmsgate services.txt")
    assert office.shown(1) == found


def test_a_model_that_cannot_be_used_is_set_aside_and_the_shipped_one_goes_on(office, slot):
    (model_store.folder_of(office.review.path) / slot / "quick.npz").write_bytes(b"spoilt")
    office.open()
    until(lambda: any(isinstance(x, Notice) and "not being used" in x.message for x in office.heard))
    (path := office.folder / "new.txt").write_text(agreement(1) + "\n6. This is all.")
    assert office.shown(*office.add(path), "Governing Law") == [CLAUSES["Law"][1]]


def tiny_encoder(folder):
    from transformers import BertConfig, BertModel

    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(**sizes)).save_pretrained(folder)
    for file in CLAUSE_MODEL.glob("tokenizer*"):
        shutil.copy(file, folder)
    return str(folder)


def test_thorough_teaching_stops_resumes_and_finds_the_clause(office, monkeypatch):
    """From finished contracts, and from one that is half reviewed."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    folder = office.folder / "papers"
    folder.mkdir()
    for n in range(12):
        (folder / f"{n:02}.txt").write_text(agreement(n % 6).replace("Quillon", f"Quillon {n}"))
    for file_id in office.add(folder)[:11]:
        office.mark(file_id, BREACH[(file_id - 1) % 6])
    marks, teacher = office.review.example_source.marks().result(WAIT).only([CLAUSE]), office.review.teacher
    plan = TrainingPlan(
        CLAUSE_FINDER,
        CLAUSE,
        "",
        tiny_encoder(office.folder / "base"),
        {"epochs": 25, "rate": 5e-3},
        documents=(marks.contracts[0].hash,),
    )
    assert marks.finished == 0
    marks = MatterExamples((*marks.completed().contracts[:10], marks.contracts[10]))
    teacher.begin(plan, marks)
    until(lambda: teacher.state.curve or teacher.state.problem)
    teacher = office.open().teacher
    until(lambda: teacher.state.phase == "stopped")
    teacher.resume()
    until(lambda: teacher.state.phase != "running")
    assert teacher.state.phase == "done", teacher.state.problem
    assert "of 10 tests" in teacher.state.recommended.summary.lines[0]
    teacher.use().result(WAIT)
    office.settle()
    assert office.shown(12)[0] == BREACH[5]


def test_removing_a_contract_removes_unfinished_teaching_that_holds_its_text(office):
    office.mark(*office.add(*write_agreements(office.folder / "papers", 1)), BREACH[0])
    marks, folder = (
        office.review.example_source.marks().result(WAIT),
        training_plan.folder_for(office.review.path),
    )
    training_plan.save(
        folder, TrainingPlan(CLAUSE_FINDER, CLAUSE, "", documents=(marks.contracts[0].hash,)), marks
    )
    teacher = office.open().teacher
    until(lambda: teacher.state.phase == "stopped")
    office.review.intake.remove(1).result(WAIT)
    until(lambda: teacher.state.phase == "idle")
    assert not list(folder.parent.iterdir())


def test_the_command_line_will_not_teach_a_finder_from_half_reviewed_contracts(office, slot, capsys):
    office.close()
    path, office.review = office.review.path, None
    assert main(["train", str(path), "--kind", "clause-finder", "-o", str(office.folder / "model")]) == 1
    assert "needs 10 contracts" in capsys.readouterr().err
