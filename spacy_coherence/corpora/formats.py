"""Readers of the public corpora. Each turns one file into documents."""

import html
import re
from collections.abc import Iterator
from xml.etree import ElementTree

from ..readers.formats import Reader
from ..readers.record import Record
from ..readers.source import Source
from .treebanks import read_conllu

_ARTICLE = re.compile(r'<doc [^\n]*?title="([^\n]*)">\n[^\n]*\n(.*?)</doc>', re.DOTALL)
_EMPTIED_BRACKETS = re.compile(r" ?\([\s,;]*\)|(?<=\()[\s,;]+")
_TEMPLATE_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|<!--.*?-->", re.DOTALL)
_HTML_BLOCK = re.compile(
    r"<(script|style|table|figure|iframe|h[1-6]|pre)\b.*?</\1>|</?(?:[ou]l|li|blockquote)\b[^>]*>",
    re.DOTALL,
)
_CNXML = "{http://cnx.rice.edu/cnxml}"


def read_wikiextractor(source: Source) -> Iterator[Record]:
    """WikiExtractor's `<doc>` format. It leaves empty brackets where it dropped a template."""
    for title, body in _ARTICLE.findall(source.read_text()):
        text = _EMPTIED_BRACKETS.sub("", html.unescape(body))
        yield Record(html.unescape(title), re.sub(r"\n+", "\n\n", text))


def read_blog_post(source: Source) -> Iterator[Record]:
    """Markdown for Jekyll or Hugo, with template tags and some HTML."""
    text = _HTML_BLOCK.sub("\n\n", _TEMPLATE_TAG.sub("", source.read_text()))
    yield Record(source.name, html.unescape(text))


def read_cnxml(source: Source) -> Iterator[Record]:
    """An OpenStax module's running text, without its boxes, exercises and references."""

    def paragraphs(parent: ElementTree.Element) -> Iterator[str]:
        for child in parent:
            if child.tag == f"{_CNXML}para" and not any(map(_is_unreadable, child.iter())):
                yield " ".join("".join(child.itertext()).split())
            elif child.tag in (f"{_CNXML}content", f"{_CNXML}section") and not child.get("class"):
                yield from paragraphs(child)

    yield Record(source.name, "\n\n".join(paragraphs(ElementTree.XML(source.read_bytes()))))


def _is_unreadable(element: ElementTree.Element) -> bool:
    """Formulas, figures and cross-references leave a hole in the sentence."""
    tag = element.tag.rpartition("}")[2]
    return tag in ("math", "figure", "list", "table") or (tag == "link" and not element.text)


CORPUS_READERS: dict[str, Reader] = {
    "conllu": read_conllu,
    "wikiextractor": read_wikiextractor,
    "blog": read_blog_post,
    "cnxml": read_cnxml,
}
