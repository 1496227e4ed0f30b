"""`spacy-coherence reorder`"""

import sys
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..output.rewriting import find_fences, with_order, with_sentence
from ..output.rows import Row, printable
from ..readers.record import Options
from ..records import RecordScorer
from . import options as option
from .advising import print_rows, scored_docs
from .inputs import Inputs
from .terminal import say, show


@option.reads_files()
def reorder(
    files: option.Files = None,
    model: option.Model = "en_sm",
    keep_first: Annotated[
        bool, typer.Option("--keep-first/--move-first", help="Whether the opening sentence stays.")
    ] = True,
    insert: Annotated[
        str | None, typer.Option(help="Keep the order, and put this sentence where it fits best.")
    ] = None,
    as_json: option.Json = False,
    code: option.Code = None,
    parser: option.Parser = None,
    strict: option.Strict = False,
    gpu_id: option.GpuId = -1,
    options: Options = option.DEFAULTS,
) -> None:
    """Print each text with its sentences in a better order, and the gain in its score."""
    inputs = Inputs(files, options, strict=strict)
    scorer = RecordScorer(model, parser=parser, gpu_id=gpu_id)
    for record, doc in scored_docs(inputs, scorer):
        row = scorer.row(record, doc)
        if not record.error:
            row |= (
                _reorder(scorer, doc, keep_first)
                if insert is None
                else _insert(scorer, doc, insert)
            )
            before, after = row["coherence"], row["new_coherence"]
            row["gain"] = None if before is None or after is None else after - before
        if as_json:
            print_rows([row])
        elif not record.error:
            _print_text(row)
    inputs.failures.conclude("They were left as they are.")


def _reorder(scorer: RecordScorer, doc: Doc, keep_first: bool) -> Row:
    offsets = _offsets(doc)
    order = scorer.pipe._reorder(doc, keep_first, find_fences(doc.text, offsets))
    if order != sorted(order):
        # The new text may split into other sentences, and it is what the user gets.
        text = with_order(doc.text, offsets, order)
        if (score := scorer.pipe(scorer.nlp(text))._.coherence or 0) > doc._.coherence:
            return {"order": order, "text": text, "new_coherence": score}
    return {"order": sorted(order), "text": doc.text, "new_coherence": doc._.coherence}


def _insert(scorer: RecordScorer, doc: Doc, sentence: str) -> Row:
    position = scorer.pipe.best_position(doc, scorer.nlp(sentence))
    text = with_sentence(doc.text, _offsets(doc), sentence.strip(), position)
    score = scorer.pipe(scorer.nlp(text))._.coherence
    return {"position": position, "text": text, "new_coherence": score}


def _offsets(doc: Doc) -> list[tuple[int, int]]:
    return [(sentence.start_char, sentence.end_char) for sentence in doc._.coherence_sents]


def _print_text(row: Row) -> None:
    if row["warnings"]:
        say(printable(f"{row['id']}: warning: {', '.join(row['warnings'])}"))
    if "position" in row:
        verdict = f"the new sentence is number {row['position'] + 1}"
    else:
        moved = sum(i != index for i, index in enumerate(row["order"]))
        verdict = f"{moved} sentences change places" if moved else "no better order was found"
    if row["gain"] is not None:
        verdict += ", score {coherence:.2f} to {new_coherence:.2f} (gain {gain:+.2f})".format(**row)
    typer.echo(printable(f"{row['id']}: {verdict}"), err=not sys.stdout.isatty())
    show(row["text"].rstrip("\r\n"))
