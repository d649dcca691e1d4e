"""The command line. Every child process imports this too, so each command imports what it needs."""

import argparse
import io
import json
import multiprocessing
import os
import sys
from collections.abc import Sequence
from contextlib import closing, nullcontext
from pathlib import Path

from reviewer import shipped
from reviewer.app.background.interpreter import tune_interpreter
from reviewer.app.models.kinds.table import KINDS
from reviewer.cascade.findings import BEYOND_SLIDER, DEFAULT_RECALL, HIGHEST_RECALL, LOWEST_RECALL
from reviewer.cascade.tagger.folder import STRATEGIES
from reviewer.errors import UserError
from reviewer.export.formats import FORMATS
from reviewer.files import ReplaceNeeded, atomic_text_file, check_output
from reviewer.training.common.torch_install import explain_import_error

_COMMANDS = ("text", "scan", "export", "train", "predict", "evaluate")
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    parser = _command_parser() if argv and argv[0] in _COMMANDS else _window_parser()
    options = parser.parse_args(argv)
    try:
        status = options.run(options)
        if sys.stdout:  # A windowed program on Windows has none.
            sys.stdout.flush()
        return status
    except ReplaceNeeded as error:
        _say(f"{error} Choose another name, or add --replace.")
        return 1
    except UserError as error:
        _say(str(error))
        return 1
    except ModuleNotFoundError as error:
        if not (missing := explain_import_error(error)):
            raise
        _say(str(missing))
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        if error.filename or options.run not in (_text, _scan, _predict):
            raise
        # Standard output has failed, and Python would complain again when it flushes it on leaving.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            _say(f"The output could not be written: {error.strerror}.")
        return 1


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reviewer",
        usage=f"reviewer [PATH ...]\n       reviewer {{{','.join(_COMMANDS)}}} ...",
        description="Find and review contract clauses. With no command, opens the window.",
        epilog="text prints a file's text, scan finds clauses, export writes them up, train makes a model, "
        "predict labels rows with one and evaluate tests one. Each has its own --help.",
    )
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="files, folders or a matter")
    parser.set_defaults(run=_window)
    return parser


def _command_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="reviewer")
    commands = parser.add_subparsers(required=True)

    text = commands.add_parser("text", description="Print the text in which clauses are looked for.")
    text.add_argument("file", type=Path, metavar="FILE")
    text.set_defaults(run=_text)

    scan = commands.add_parser("scan", description="Find the clauses in contracts.")
    scan.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files, folders or ZIP archives")
    slider = scan.add_mutually_exclusive_group()
    slider.add_argument(
        "--recall",
        type=_recall,
        default=DEFAULT_RECALL,
        help=f"the window's slider, {LOWEST_RECALL} to {HIGHEST_RECALL} (default: %(default)s)",
    )
    slider.add_argument("--all", action="store_true", help="every candidate, however unlikely")
    scan.add_argument("--format", choices=("table", "jsonl"), help="default: table, unless FILE is .jsonl")
    scan.add_argument("-o", "--output", type=Path, metavar="FILE", help="write here and not to the screen")
    scan.add_argument(
        "--ask",
        type=_question,
        action="append",
        default=[],
        metavar="QUESTION",
        help="quote up to three passages that come closest to a question; repeat it for several",
    )
    scan.set_defaults(run=_scan)

    export = commands.add_parser("export", description="Write a workbook, a report or annotated copies.")
    _describe_export(export)

    train = commands.add_parser("train", description="Make a model from marked examples.")
    train.add_argument("data", nargs="+", type=Path, metavar="DATA")
    train.add_argument(
        "--kind", required=True, choices=[kind.name for kind in KINDS.values() if not kind.adapts]
    )
    train.add_argument("--strategy", choices=STRATEGIES, help="how a tagger reads a long document")
    train.add_argument("--base", metavar="NAME_OR_FOLDER", help="the model to start from")
    train.add_argument("--recipe", type=Path, metavar="FILE.json", help="training settings")
    train.add_argument("-o", "--output", required=True, type=Path, metavar="M", help="the new model's folder")
    train.set_defaults(run=_train)

    predict = commands.add_parser("predict", description="Label each row of a table, or tag each document.")
    predict.add_argument("model", type=Path, metavar="M", help="a model's folder")
    predict.add_argument("data", type=Path, metavar="DATA")
    predict.add_argument(
        "-o", "--output", type=Path, metavar="OUT.jsonl", help="write here, not to the screen"
    )
    predict.set_defaults(run=_predict)

    evaluate = commands.add_parser("evaluate", description="Test a model on marked examples.")
    evaluate.add_argument("data", type=Path, metavar="DATA")
    evaluate.set_defaults(run=_evaluate)

    for command in (text, scan, export):
        command.add_argument("--password", metavar="P", help="for protected files")
    for command in (scan, export):
        command.add_argument(
            "--playbook",
            metavar="NAME_OR_FILE",
            help="which clause types to list and which questions to ask: a .playbook file, or a built-in "
            "name such as general, diligence or nda-recipient (default: the one for each contract's kind)",
        )
        command.add_argument(
            "--acting-for",
            action="append",
            default=[],
            metavar="NAME",
            help="the party that we act for; repeat it for its other names",
        )
    for command in (scan, export, train, predict):
        command.add_argument(
            "--replace",
            action="store_true",
            help="write over something that is not an earlier output of this kind, or has been edited; "
            "never over an input or a matter",
        )
    scan.add_argument(
        "--model",
        type=_model,
        action="append",
        metavar="M",
        help="a model's folder, or 'shipped' (the default); repeat it to use several side by side",
    )
    evaluate.add_argument(
        "--model", type=_model, default=shipped.CLAUSE_MODEL, metavar="M", help="a model's folder"
    )
    return parser


def _describe_export(export: argparse.ArgumentParser) -> None:
    add = export.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a matter, or files, folders and ZIP archives")
    for name, each in FORMATS.items():
        add(f"--{name}", dest=name, type=Path, metavar=f"F{each.suffix}", help=each.description)
    add("--by", choices=("contract", "clause"), default="contract", help="the report's chapters")
    add("--annotated", type=Path, metavar="FOLDER", help="copies with highlights and comments")
    add(
        "--markup",
        type=Path,
        metavar="FOLDER",
        help="each draft with tracked changes where it fails a position, or for a PDF an issues list",
    )
    add("--send-as-is", action="store_true", help="with --markup: leave in hidden text and our own comments")
    add(
        "--other-side",
        action="append",
        default=[],
        metavar="TYPE",
        help="mark only accepted findings of this clause type in the copies, with no notes or names; "
        "repeat it for several types",
    )
    add(
        "--remove-signature",
        action="store_true",
        help="with --other-side: take hidden content out of a digitally signed file too, "
        "which removes its signature",
    )
    add(
        "--unprotected",
        action="store_true",
        help="quote protected contracts in a workbook, report or CSV file that has no password",
    )
    add("--no-suggestions", action="store_true", help="count undecided suggestions, but do not quote them")
    add("--as-of", metavar="DATE", help="roll renewals forward to this day (default: the matter's, or today)")
    add("--deal", choices=("shares", "assets", "merger"), help="decides which clauses call for a consent")
    add("--within", type=_months, metavar="MONTHS", help="leave later dates out of Dates and the calendar")
    add("--to", default="", metavar="NAME", help="whom the report is to")
    add("--from", dest="sender", default="", metavar="NAME", help="default: the name given in the window")
    add("--template", type=Path, metavar="F.dotx", help="the firm's Word template, for the report")
    add("--for-client", action="store_true", help="leave out rejections, notes and details of the models")
    add("--recall", type=_recall, help=f"default: the matter's slider, or else {DEFAULT_RECALL}")
    add("--model", type=_model, default=shipped.CLAUSE_MODEL, metavar="M", help="a model's folder")
    export.set_defaults(run=_export)


def _months(value: str) -> int:
    if not (value.isdecimal() and 1 <= int(value) <= 1200):
        raise argparse.ArgumentTypeError("give a whole number of months, from 1 to 1200")
    return int(value)


def _model(value: str) -> Path:
    return shipped.CLAUSE_MODEL if value == "shipped" else Path(value)


def _question(value: str) -> str:
    if not any(map(str.isalnum, value)):
        raise argparse.ArgumentTypeError("ask the question in words")
    return value


def _recall(value: str) -> int:
    digits = value.removesuffix("%")
    if not digits.isdecimal() or not LOWEST_RECALL <= int(digits) <= HIGHEST_RECALL:
        raise argparse.ArgumentTypeError(f"give a whole number from {LOWEST_RECALL} to {HIGHEST_RECALL}")
    return int(digits)


def _playbook_file(options: argparse.Namespace) -> list[Path]:
    """Returns the file that --playbook names, if it names one: no output may replace it."""
    return [Path(options.playbook)] if options.playbook and Path(options.playbook).is_file() else []


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _one_core_each() -> None:
    """Limits libraries to one thread each, since files are shared among the cores already."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    tune_interpreter()


def _window(options: argparse.Namespace) -> int:
    _one_core_each()
    from reviewer.app.scanning.reader_pool import head_start

    head_start()
    from reviewer.gui.main import run

    return run(options.paths)


def _text(options: argparse.Namespace) -> int:
    _one_core_each()
    from reviewer.app.scanning.batch import read_file

    document = read_file(options.file, options.password)
    for warning in document.warnings:
        _say(f"{options.file}: {warning}")
    print(document.text)
    return 0


def _scan(options: argparse.Namespace) -> int:
    _one_core_each()
    from reviewer.app.scanning import scan_output
    from reviewer.app.scanning.batch import Scanned, files_to_scan, scan_files
    from reviewer.matter.storage.playbook_library import named_playbook

    output: Path | None = options.output
    form = options.format or ("jsonl" if output and output.suffix.lower() == ".jsonl" else "table")
    first, *beside = dict.fromkeys(options.model or [shipped.CLAUSE_MODEL])
    setting = BEYOND_SLIDER if options.all else options.recall
    playbook = None if options.playbook is None else named_playbook(options.playbook)
    inputs = [first, *beside, *_playbook_file(options)]
    found, failed = files_to_scan(options.paths, output, options.replace, inputs), 0
    total = len(found)
    with (
        atomic_text_file(output) if output else nullcontext(sys.stdout) as out,
        closing(scan_files(found, first, options.password, beside)) as outcomes,
    ):
        # A table on the screen shows its own progress and warnings.
        on_screen = out.isatty() and form == "table"
        for number, outcome in enumerate(outcomes, 1):
            result = (
                scan_output.scan_result(outcome, setting, playbook, options.acting_for, options.ask)
                if isinstance(outcome, Scanned)
                else outcome
            )
            failed += not isinstance(outcome, Scanned)
            total = max(total, number)  # A portfolio's files are found only as it is read.
            if not on_screen:
                for note in scan_output.notes(result):
                    _say(scan_output.printable(f"{outcome.source}: {note}"))
                if sys.stderr.isatty() and not out.isatty():
                    print(
                        f"{number} of {total}",
                        end="\r" if number < total else "\n",
                        file=sys.stderr,
                    )
            out.write(scan_output.as_json(result) if form == "jsonl" else scan_output.as_table(result))
            out.flush()
    if failed and total > 1:
        _say(f"{failed} of {total} files could not be read.")
    return 1 if failed else 0


def _export(options: argparse.Namespace) -> int:
    _one_core_each()
    from reviewer.answers.values import parse_date
    from reviewer.app.exporting.export_matter import ExportRequest, PasswordImpossible
    from reviewer.app.exporting.export_paths import Wishes, export_paths
    from reviewer.app.scanning.scan_output import printable
    from reviewer.export.scope import Memo
    from reviewer.matter.storage.playbook_library import named_playbook

    def progress(activity: str, share: float) -> None:
        if sys.stderr.isatty():
            print(f"{printable(activity)[:60]}: {share:.0%}".ljust(70), end="\r", file=sys.stderr)

    order = ExportRequest(
        files={name: path for name in FORMATS if (path := getattr(options, name))},
        by_clause=options.by == "clause",
        copies=options.annotated,
        markup=options.markup,
        draft_failures=True,
        send_as_is=options.send_as_is,
        suggestions=not options.no_suggestions,
        for_client=options.for_client,
        within=options.within,
        memo=Memo(options.to, options.sender, options.template),
        remove_signature=options.remove_signature,
        replace=options.replace,
        protect=not options.unprotected,
    )
    if not (order.files or order.copies or order.markup):
        flags = ", ".join(f"--{name}" for name in (*FORMATS, "markup"))
        raise UserError(f"Say what to write: {flags} or --annotated.")
    if options.other_side and (order.files or not order.copies):
        raise UserError("--other-side goes with --annotated alone. The other exports are internal.")
    wishes = Wishes(
        options.model,
        options.recall,
        options.password,
        tuple(options.other_side),
        playbook=None if options.playbook is None else named_playbook(options.playbook),
        acting_for=tuple(options.acting_for),
        as_of=None if options.as_of is None else parse_date(options.as_of),
        deal=options.deal or "",
    )
    try:
        outcome = export_paths(options.paths, order, wishes, progress)
    except PasswordImpossible as error:
        raise UserError(printable(f"{error} To write it with no password, add --unprotected.")) from error
    progress("Finished", 1)
    for line in (*outcome.notes, *(f"{name}: {reason}" for name, reason in outcome.missed.items())):
        _say(printable(line))
    if outcome.held:
        _say("To write the mark-up with that left in, add --send-as-is.")
    if outcome.signed:
        _say("To make the copy without the signature, add --remove-signature.")
    for path in outcome.written:
        print(printable(str(path)))
    return 1 if outcome.missed else 0


def _train(options: argparse.Namespace) -> int:
    from reviewer.app.teach.model_output import check_model_output
    from reviewer.app.teach.train_from_files import train_from_files

    inputs = [*options.data, *(Path(each) for each in (options.recipe, options.base) if each)]
    check_model_output(options.output, options.kind, filter(Path.exists, inputs), options.replace)
    train_from_files(
        options.kind, options.data, options.output, options.base, options.recipe, _say, options.strategy
    )
    return 0


def _predict(options: argparse.Namespace) -> int:
    from reviewer.app.models.evaluation import predict
    from reviewer.app.scanning.result_files import PREDICTIONS

    output: Path | None = options.output
    if output:
        check_output(output, PREDICTIONS, [options.data, options.model], options.replace)
    with atomic_text_file(output) if output else nullcontext(sys.stdout) as out:
        predict(options.model, options.data, out, _say)
    return 0


def _evaluate(options: argparse.Namespace) -> int:
    from reviewer.app.models.active_models import read_model_info

    kind = read_model_info(options.model).kind
    print(json.dumps(kind.module.evaluate(options.data, options.model, _say), indent=2))
    return 0
