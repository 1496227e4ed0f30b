"""One text's page. It needs no script and no network, and its styles reach only itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from spacy.tokens import Doc

from ..advice.findings import Finding
from ..output.rows import without_controls
from ..pipeline.component import Coherence
from .marking import mark_text
from .wording import BANDS, KINDS, WARNINGS, agreement_of


@dataclass(frozen=True, repr=False)
class Page:
    """`html` is a whole file. A notebook shows the object itself."""

    html: str

    def _repr_html_(self) -> str:
        return self.html[self.html.index("<style>") :].removesuffix("</html>")


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def fill(template: str, coherence: Coherence, **values: Any) -> str:
    bundle = coherence._bundle
    shared = {"model": coherence.model_id, "agreement": agreement_of(bundle.calibration)}
    names = {"kinds": KINDS, "warning_texts": WARNINGS}
    return without_controls(_templates().get_template(template).render(shared | names | values))


def render(
    coherence: Coherence, doc: Doc, *, title: str = "Coherence", min_confidence: float = 0.5
) -> Page:
    """The page of a Doc that this component scored."""
    findings = coherence.findings(doc, min_confidence)
    return Page(fill_page(coherence, doc, title, findings, min_confidence))


def fill_page(
    coherence: Coherence, doc: Doc, title: str, findings: Sequence[Finding], min_confidence: float
) -> str:
    bundle, attribute = coherence._bundle, coherence.attribute
    bands = bundle.calibration.bands if bundle.calibration else {}
    paragraphs = mark_text(coherence, doc, findings)
    return fill(
        "page.html",
        coherence,
        title=title,
        score=doc._.get(attribute),
        pairs=doc._.get(f"{attribute}_pairs"),
        warnings=doc._.get(f"{attribute}_warnings"),
        bands=[(name, *bands[kind]) for kind, name in BANDS.items() if kind in bands],
        findings=findings,
        paragraphs=paragraphs,
        has_words=bundle.network.encoder.has_words,
        has_attention=bundle.network.scorer.has_attention,
        detectors=bundle.detectors,
        min_confidence=min_confidence,
    )
