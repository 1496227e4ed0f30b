"""The pages, in Chromium: the one on the PATH, or the one that $CHROMIUM names."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import DRAFT, TEXTS, T

from spacy_coherence.report import render

ATTACK = "<script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"
AS_WRITTEN = """() => {
    document.querySelectorAll(".note").forEach(note => note.remove());
    return [...document.querySelectorAll(".text")].map(text => text.textContent).join("");
}"""


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not path and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed.")
    with sync_playwright() as playwright:
        flags = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=path or "chromium", args=flags)


@pytest.fixture
def page(browser):
    """Fails a test if a page complains, or asks for anything but pages."""
    page, faults = browser.new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.endswith(".html") or faults.append(r.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def draft(page, en_sm):
    page.set_content(render(en_sm.get_pipe("coherence"), en_sm(DRAFT)).html)
    return page


@pytest.mark.parametrize(
    "text",
    [
        DRAFT,
        "",
        "One.",
        f"\n {T} {ATTACK} &amp;\n\n```\n{ATTACK}\n```\n\n- **a** b\n- c\n\n{T}\n# End\n",
    ],
)
def test_the_text_stands_as_written(text, page, en_sm):
    page.set_content(
        render(en_sm.get_pipe("coherence"), en_sm(text), title=f"</title>{ATTACK}").html
    )
    assert page.evaluate(AS_WRITTEN) == text
    assert page.title() == page.inner_text("h1") == f"</title>{ATTACK}"
    assert page.locator("script, img").count() == 0
    assert "not a grade" in page.inner_text("footer")


def test_a_finding_stands_beside_its_sentence_or_under_it(draft):
    def boxes():
        return (draft.locator(name).first.bounding_box() for name in (".flagged", ".note"))

    sentence, note = boxes()
    assert note["x"] > sentence["x"] + sentence["width"] and abs(note["y"] - sentence["y"]) < 60
    draft.set_viewport_size({"width": 320, "height": 600})
    sentence, note = boxes()
    assert note["y"] >= sentence["y"] + sentence["height"]
    assert draft.evaluate("document.documentElement.scrollWidth") <= 320
    draft.emulate_media(media="print")
    assert draft.locator(".note").first.is_visible() and not draft.locator("fieldset").is_visible()
    assert draft.locator(".bands").inner_text().count("Learners' essays") == 1


def test_the_keyboard_reaches_findings_and_saliency(draft):
    def underline():
        return draft.locator(".text .s3").first.evaluate(
            "e => getComputedStyle(e).borderBottomWidth"
        )

    assert underline() == "0px"
    for key in ["Tab"] * 6 + ["Space"]:
        draft.keyboard.press(key)
    assert underline() == "3px"  # not by colour alone
    for key in ["Shift+Tab"] * 5 + ["Enter"]:
        draft.keyboard.press(key)
    assert draft.locator(":target").inner_text().startswith("1. Off topic.")


def test_in_a_notebook_it_styles_only_itself(page, en_sm):
    fragment = render(en_sm.get_pipe("coherence"), en_sm(DRAFT))._repr_html_()
    page.set_content("<h1>Mine</h1><div id=cell></div>")
    size = page.locator("h1").bounding_box()
    page.evaluate("html => { cell.innerHTML = html; }", fragment)
    assert page.locator("h1").first.bounding_box() == size
    assert page.locator(".note").first.evaluate("e => getComputedStyle(e).float") == "right"


@pytest.mark.parametrize("target", ["class #1.html", "class"])
def test_an_overview_links_sorts_and_warns(target, page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    evil = 'in/z <script>alert(1)<img src=x>"#?.txt'
    texts = {
        "in/essay 2.md": DRAFT,
        "in/essay 10.txt": T,
        "in/o.txt": "One.",
        "in/p.pdf": T,
        evil: ATTACK + TEXTS[0],
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    assert cli("explain", "in", "--html", target)[0] == 1
    page.goto((tmp_path / (target if "." in target else "class/index.html")).as_uri())

    def column(number):
        return page.locator(f"tbody tr > :nth-child({number})").all_inner_texts()

    assert column(1) == list(texts)
    assert "fewer than two" in column(5)[2] and "PDF files are not read" in column(5)[3]
    assert "human raters" in page.inner_text(".warning")
    ranked = sorted(score for score in column(2) if score != "none")
    for expected in (ranked, ranked[::-1]):
        page.get_by_role("button", name="Score").press("Enter")
        assert column(2) == [*expected, "none", "none"]
    page.get_by_role("link", name=evil).click()
    assert page.inner_text("h1") == evil


def test_a_report_replaces_only_its_own_pages_and_reads_none(cli, tmp_path):
    out = tmp_path / "out"
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(T)
    assert cli("explain", tmp_path / "a.txt", "--html", out / "ann.html")[0] == 0
    assert cli("explain", tmp_path, "--html", out)[0] == 0
    (tmp_path / "a.txt").unlink()
    assert "in 1 text(s)" in cli("explain", tmp_path, "--html", out)[2]
    assert sorted(p.name for p in out.iterdir()) == ["0001-b-txt.html", "ann.html", "index.html"]
    (out / "index.html").write_text("mine")
    assert "would be lost" in cli("explain", tmp_path / "b.txt", "--html", out)[2]
    assert (out / "index.html").read_text() == "mine"
