import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, softmax

from reviewer.app.models.kinds import generative
from reviewer.app.models.kinds.interface import TrainingJob
from reviewer.app.models.kinds.table import GENERATIVE
from reviewer.documents.text.plain import read_plain
from reviewer.errors import UserError
from reviewer.training.data.rows import LabelledText
from reviewer.training.labeller.fit_keywords import KeywordTrainer
from reviewer.training.labeller.headings import heading_terms, shipped_heading_model
from reviewer.training.labeller.logistic import fit_coefficients
from reviewer.training.labeller.passages import label_passages
from reviewer.training.labeller.recipe import LabellerRecipe
from tests.training.tiny import PHRASES, one_label_rows

QUICK = LabellerRecipe(quick=True)
PAY = "The Customer shall pay each invoice within thirty days, and late payment of fees bears interest."
END = "The Buyer may terminate for a material breach, and termination takes effect after notice."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quick") / "model"
    generative.train(TrainingJob(GENERATIVE, one_label_rows(24), QUICK, folder, "no/such"), print, print)
    return folder


@pytest.fixture(scope="module")
def by_section(folder):
    model = generative.load(folder)
    types = tuple(replace(kind, grain="sections") for kind in model.card.types)
    return replace(model, card=replace(model.card, types=types))


def found(model, text):
    findings = model.scan(read_plain(text.encode())).findings
    return {(each.clause, text[each.start : each.end]): each.score for each in findings}


def test_it_knows_words_that_no_example_has(folder):
    texts = ("Charges fall due upon billing.", "Either side can cancel the deal early.")
    answers = generative.load(folder).predict([LabelledText(text, None) for text in texts])
    assert [max(each.scores, key=each.scores.get) for each in answers] == ["Payment", "Termination"]
    assert not generative.needs_torch(folder)


def test_it_is_estimated_and_taught_without_torch(tmp_path):
    code = (
        "import sys, pathlib; from reviewer.app.models.kinds import generative as g, table;"
        "from tests.training.tiny import one_label_rows as rows;"
        "recipe = g.LabellerRecipe(quick=True, encoder='');"
        "job = g.TrainingJob(table.GENERATIVE, rows(9), recipe, pathlib.Path(sys.argv[1]));"
        "g.estimate(job); g.train(job, id, id); print({'torch', 'transformers'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "model"], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr


def test_a_labels_name_finds_it_with_no_example():
    rows, labels = one_label_rows(30), sorted([*PHRASES, "Counterparts", "Severability"])
    model = KeywordTrainer("one", rows, labels, shipped_heading_model()).fit(np.ones(30, bool))
    texts = (
        "If any provision is held invalid, the rest remain in force.",
        "Each signed copy is an original.",
    )
    margins = model.evidence([LabelledText(text, None) for text in texts], 5)[0][..., 0]
    unseen = [labels.index("Severability"), labels.index("Counterparts")]
    assert margins[:, unseen].argmax(axis=1).tolist() == [0, 1]


def test_names_that_mislead_are_not_trusted():
    swapped = dict(zip(PHRASES, ("Payment", "Termination", "Governing law"), strict=True))
    rows = [replace(row, labels=(swapped[row.labels[0]],)) for row in one_label_rows(45)]
    trainer = KeywordTrainer("one", rows, sorted(PHRASES), shipped_heading_model())
    margins = trainer.fit(np.arange(45) < 30).margins(trainer.terms, trainer.vectors)
    assert (margins.argmax(axis=1) == trainer.answers.argmax(axis=1))[30:].all()


def test_a_heading_is_the_same_in_the_plural():
    assert heading_terms("Taxes and Indemnities.") == heading_terms("TAX; INDEMNITY")
    assert not shipped_heading_model().embed_headings(["", "第一条"]).any()


@pytest.mark.parametrize("task", ["one", "several"])
def test_the_regression_reaches_its_optimum_and_ignores_unused_rows(task):
    random = np.random.default_rng(0)
    points = random.normal(size=(80, 5)).astype("f")
    answers, used = np.eye(3, dtype=bool)[points[:, :3].argmax(axis=1)], np.arange(80) < 60
    gram = points @ points.T
    fitted = fit_coefficients(task, gram.__matmul__, np.zeros((80, 3), "f"), answers, used)
    chances = softmax(gram @ fitted, axis=1) if task == "one" else expit(gram @ fitted)
    assert not fitted[~used].any()
    assert np.abs(points[used].T @ (answers - chances - fitted)[used]).max() < 1


def test_a_long_section_gets_each_label_on_its_own_sentences(by_section):
    scores = found(by_section, f"1. General. {PAY} {END}\n\n2. Gardens. Roses bloom beside the wall.")
    assert {key for key, score in scores.items() if score > 0.3} == {("Payment", PAY), ("Termination", END)}


def test_a_heading_counts(by_section):
    words = "The Buyer must give notice of the invoice."

    def chance(heading):
        return found(by_section, f"1. {heading}. {words}\n\n2. Fees. {PAY}").get(("Termination", words), 0)

    assert chance("Termination") > 0.5 > chance("Payments")


def test_without_numbers_each_paragraph_is_a_passage():
    text = f"{PAY} {END}\n\n{END}\n\n{PAY}"
    assert [x.texts[0] for x in label_passages(read_plain(text.encode()), "sections")] == text.split("\n\n")


def test_a_missing_part_is_refused(folder, tmp_path):
    for file in folder.iterdir():
        if file.name != "headings.npz":
            (tmp_path / file.name).hardlink_to(file)
    with pytest.raises(UserError, match=r"headings\.npz is missing"):
        generative.load(tmp_path)
