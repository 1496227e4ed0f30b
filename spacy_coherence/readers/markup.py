"""HTML and Word documents, as the Markdown that the component's own rules then read."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator

import mammoth
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..text.references import REFERENCES
from .record import Options, Record
from .source import Source

_NOT_TEXT = (
    "script, style, noscript, template, svg, math, iframe, nav, aside, header, footer, menu, "
    "figcaption, caption, button, select, textarea, dialog, [hidden], "
    "[role=navigation], [role=banner], [role=contentinfo], sup.reference, sup > a[href^='#'], "
    "li[id^=footnote-], li[id^=endnote-]"
)
_PASSED_OVER = "h1, h2, h3, h4, h5, h6, hr, pre"
_BLOCKS = (
    "p, div, section, article, blockquote, ul, ol, dl, dt, dd, table, td, th, figure, address"
    ", center"
)
_PROSE_CELL_WORDS = 30
_TWO_SENTENCES = re.compile(r"[a-z][.!?]\s+[A-Z]")
_NUMBERS = re.compile(r"[\d,\s\u2013-]+")
_LEAST_MAIN_SHARE = 0.25
_XML_COST = 10  # parsed, it takes many times its size in memory
# Private-use characters stand for the breaks, while the source's own white space is collapsed.
_BREAK, _LINE, _ITEM = "\U000f0001", "\U000f0002", "\U000f0003"
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]{0,20})[\s>]")
_NEEDS_NO_END = frozenset(
    "area base br col embed hr img input link meta param source track wbr p li dt dd tr td th "
    "option a font path".split()
)
_WORD_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Subtitle'] => h1:fresh
p[style-name='Caption'] => h1:fresh
p[style-name='Bibliography'] => h1:fresh
p[style-name^='toc '] => h1:fresh
p[style-name^='List Bullet'] => ul > li:fresh
p[style-name^='List Number'] => ol > li:fresh
"""


def read_html(source: Source) -> Iterator[Record]:
    yield Record(source.name, _to_markdown(source.read_text(), source.options))


def read_docx(source: Source) -> Iterator[Record]:
    file, options = io.BytesIO(source.read_bytes()), source.options
    if not zipfile.is_zipfile(file):
        raise ValueError("This is not a .docx file, or it is damaged or has a password.")
    # Pictures are never unpacked, and no part unpacks to more than its entry says.
    parts = [part for part in zipfile.ZipFile(file).infolist() if "/media/" not in part.filename]
    if sum(part.file_size for part in parts) * _XML_COST > options.max_unpacked_bytes:
        raise options.over("max_unpacked_bytes", f"The unpacked XML, counted {_XML_COST} times,")
    try:
        html = mammoth.convert_to_html(
            file,
            style_map=_WORD_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        ).value
    except RecursionError:
        raise options.over("max_nesting", "The depth of the document") from None
    yield Record(source.name, _to_markdown(html, options))


def _to_markdown(html: str, options: Options) -> str:
    _check_depth(html, options)
    page = LexborHTMLParser(html)
    if page.body is None:
        return ""
    words = _count_words(page.body)
    if len(code := page.css("pre")) == 1 and _count_words(code[0]) == words:
        return code[0].text()  # plain text, as a browser saves it
    _remove(page.body.css(_NOT_TEXT))
    _remove([node for node in page.body.css("sup") if _is_citation(node)])
    # A page's comments and teasers lie outside these, unless one is itself a teaser.
    lone = (found[0] for name in ("main", "article") if len(found := page.css(name)) == 1)
    least = _LEAST_MAIN_SHARE * _count_words(page.body)
    root = next((node for node in lone if _count_words(node) >= least), page.body)
    for table in reversed(root.css("table")):
        _remove(_data_cells(table))
    for node in reversed(root.css(_PASSED_OVER)):
        is_kept = REFERENCES.fullmatch(node.text().strip())  # for the rule on what follows it
        node.replace_with(f"{_BREAK}References{_BREAK}" if is_kept else _BREAK)
    for selector, before, after in (
        (_BLOCKS, _BREAK, _BREAK),
        ("li", _ITEM, _LINE),
        ("br", _LINE, ""),
    ):
        for node in root.css(selector):
            node.insert_before(before)
            node.insert_after(after)
    text = re.sub(r"\s+", " ", root.text())
    return re.sub(f" ?[{_BREAK}{_LINE}{_ITEM}][{_BREAK}{_LINE}{_ITEM} ]*", _spell_gap, text).strip()


def _count_words(node: LexborNode) -> int:
    return len(node.text(separator=" ").split())


def _data_cells(table: LexborNode) -> list[LexborNode]:
    """A table of one column has none: it draws a box, or lays out a page or an email."""
    rows = (row for section in table.iter() for row in section.iter() if row.tag == "tr")
    filled = [[cell for cell in row.iter() if cell.text().strip()] for row in rows]
    has_columns = any(len(cells) > 1 for cells in filled)
    return [cell for cells in filled for cell in cells if has_columns and not _holds_prose(cell)]


def _holds_prose(cell: LexborNode) -> bool:
    has_sentences = _TWO_SENTENCES.search(cell.text(separator=" "))
    return _count_words(cell) >= (_PROSE_CELL_WORDS // 3 if has_sentences else _PROSE_CELL_WORDS)


def _is_citation(superscript: LexborNode) -> bool:
    before = superscript.prev.text() if superscript.prev else ""
    return before.endswith(tuple('.,;:!?"\u201d')) and bool(_NUMBERS.fullmatch(superscript.text()))


def _remove(nodes: list[LexborNode]) -> None:
    for node in reversed(nodes):  # children before their parents
        node.remove()


def _spell_gap(gap: re.Match[str]) -> str:
    if _ITEM in gap[0]:
        return "\n- " if _LINE in gap[0] else "\n\n- "
    return "\n\n" if _BREAK in gap[0] or gap[0].count(_LINE) > 1 else "\n"


def _check_depth(html: str, options: Options) -> None:
    """The HTML parser's time grows with the square of the depth."""
    stack: list[str] = []
    counts: Counter[str] = Counter()
    for match in _TAG.finditer(html):
        name = match[2].lower()
        if not match[1] and name not in _NEEDS_NO_END:
            stack.append(name)
            counts[name] += 1
            if len(stack) > options.max_nesting:
                raise options.over("max_nesting", "The depth of the HTML")
        elif match[1] and counts[name]:
            while True:
                counts[closed := stack.pop()] -= 1
                if closed == name:
                    break
