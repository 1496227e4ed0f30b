"""`spacy-coherence explain`"""

import re
from bisect import bisect_right
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..advice.findings import Finding
from ..output.rows import Row, printable
from ..readers.record import Options
from ..records import RecordScorer
from ..report.site import is_report, open_site
from . import options as option
from .advising import print_rows, scored_docs
from .inputs import Inputs
from .terminal import say

_FOUND = 3  # 1 is an error, and 2 a wrong option
_EXCERPT = 96


@option.reads_files()
def explain(
    files: option.Files = None,
    model: option.Model = "en_sm",
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Lower for more findings, higher for fewer.")
    ] = 0.5,
    as_json: option.Json = False,
    html: Annotated[
        Path | None,
        typer.Option(help="A page to write. Several texts get an overview, and a folder of pages."),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help=f"Exit with status {_FOUND} if there is a finding.")
    ] = False,
    code: option.Code = None,
    parser: option.Parser = None,
    strict: option.Strict = False,
    gpu_id: option.GpuId = -1,
    options: Options = option.DEFAULTS,
) -> None:
    """Show where texts break, and what would mend them."""
    inputs = Inputs(files, options, strict=strict)
    inputs.paths = [path for path in inputs.paths if path in inputs.named or not is_report(path)]
    scorer = RecordScorer(model, parser=parser, gpu_id=gpu_id)
    texts = found = 0
    is_folder = any(path.is_dir() for path in inputs.named)
    with open_site(html, scorer.pipe, overview=is_folder) if html else nullcontext() as site:
        for record, doc in scored_docs(inputs, scorer):
            findings = scorer.pipe.findings(doc, min_confidence)
            row = scorer.row(record, doc) | {"findings": _locate(findings, record.text)}
            if as_json:
                print_rows([row])
            elif not record.error:
                _print_lines(row)
            if site:
                site.add(row, doc, findings, min_confidence)
            texts, found = texts + (not record.error), found + len(findings)
    say(f"{found:,} finding(s) in {texts:,} text(s)." + (f" Wrote {site.page}" if site else ""))
    inputs.failures.conclude("They were not checked.")
    if check and found:
        raise typer.Exit(_FOUND)


def _locate(findings: list[Finding], text: str) -> list[Row]:
    starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))]
    lines = (bisect_right(starts, finding.start_char) for finding in findings)
    return [
        asdict(finding)
        | {"line": line, "column": finding.start_char - starts[line - 1] + 1}
        | {"text": text[finding.start_char : finding.end_char]}
        for finding, line in zip(findings, lines, strict=True)
    ]


def _print_lines(row: Row) -> None:
    if row["warnings"]:
        say(printable(f"{row['id']}: warning: {', '.join(row['warnings'])}"))
    for found in row["findings"]:
        gain = f", gain {found['gain']:+.2f}" if (found["gain"] or 0) >= 0.005 else ""
        place = "{}:{line}:{column}: {kind}: {message}".format(row["id"], **found)
        typer.echo(printable(f"{place} (confidence {found['confidence']:.2f}{gain})"))
        excerpt = " ".join(found["text"].split())
        typer.echo(printable(f"    {excerpt[:_EXCERPT]}{'...' * (len(excerpt) > _EXCERPT)}"))
