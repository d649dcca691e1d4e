"""What the wizard says of a model's test, and which of two models it recommends."""

from dataclasses import replace
from types import SimpleNamespace

from reviewer.app.models.kinds.table import GENERATIVE
from reviewer.app.teach.examples_from_decisions import ContractExamples, MatterExamples
from reviewer.app.teach.result_summary import of_adapter, of_labeller
from reviewer.app.teach.training_plan import TrainingPlan
from reviewer.app.teach.training_state import DOWNLOADING, TaughtModel, TrainingState
from reviewer.documents.document import Document
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.data.rows import LabelledText
from reviewer.training.data.span_labels import SpanLabels
from reviewer.training.labeller.metrics import METRICS, confusions, per_label, score
from reviewer.training.labeller.report import LabelReport, Score


def report_of(task, *answers):
    """Each answer is the labels due and the labels given, as letters."""
    rows = [LabelledText(f"Text {n}", tuple(due)) for n, (due, _) in enumerate(answers)]
    given = [tuple(said) for _, said in answers]
    scores = {"model": score(METRICS[task], task, rows, given)}
    results = per_label(task, rows, given), confusions(rows, given)
    return LabelReport(task, "", 100, {}, len(rows), 0, METRICS[task], scores, *results)


def test_one_label_each_is_told_as_examples_that_it_got_right():
    summary = of_labeller(report_of("one", ("A", "A"), ("A", "B"), ("B", "B"), ("B", "")))
    assert summary.lines[0] == "It was right for 2 of 4 examples."
    assert summary.rows == (("A", "1 of 2", "0"), ("B", "1 of 2", "1"))
    assert [title for title, _ in summary.confusions] == ["“A” taken for “B” (1 time)", "“B” missed (1 time)"]
    assert "too small a test" in summary.lines[-1]


def test_several_labels_are_told_as_found_and_wrong_without_counting_no_label():
    report = report_of("several", ("AB", "A"), ("", ""), ("", "C"), ("B", "B"))
    assert of_labeller(report).lines[0] == "It found 2 of 3 labels, and gave 1 wrongly, in 4 examples."
    released = replace(report, per_label=tuple(replace(x, given=None) for x in report.per_label))
    assert of_labeller(released).lines[0] == "It found 2 of 3 labels in 4 examples."


def test_an_adapter_is_judged_on_the_wording_that_it_knew():
    card = SimpleNamespace(types=[SimpleNamespace(name="Insurance")])
    said = SpanLabels(accepted=((0, 9),) * 6, rejected=((9, 19),) * 4)
    marks = MatterExamples((ContractExamples("One", Document("txt", ""), {"Insurance": said}),))
    assert [of_adapter(card, marks, {"Insurance": x}).lines[0] for x in ((3, 0, 1, 2), (0, 0, 0, 0))] == [
        "It knew the wording of 6 of your 10 decisions, and agreed with you on 5.",
        "It knew the wording of none of your 10 decisions, so it may change little.",
    ]


def test_the_thorough_model_is_recommended_only_if_it_tested_better():
    report = report_of("one", ("A", "A"), ("B", "A"))

    def recommended(quick_score):
        scores = report.scores | {"keywords": Score(quick_score, 0, 1)}
        thorough = TaughtModel("thorough", of_labeller(replace(report, base="tiny", scores=scores)))
        return TrainingState("done", models=(TaughtModel("quick", of_labeller(report)), thorough)).recommended

    assert [recommended(x).slot for x in (0.4, 0.5, 0.6)] == ["thorough", "quick", "quick"]


def test_the_estimate_gives_the_thorough_model_its_time_left_until_there_is_a_pace():
    state = TrainingState("running", plan := TrainingPlan(GENERATIVE, "Ours", "", seconds=600))
    assert state.seconds_left is None
    state = replace(state, plan=replace(plan, slots=("quick",)))
    assert state.with_progress(TrainingProgress(DOWNLOADING, 0.5)).seconds_left is None
    assert state.with_progress(TrainingProgress("Learning", 0.5)).seconds_left == 300
    assert state.with_progress(TrainingProgress("Learning", 0.5, 40)).seconds_left == 40
