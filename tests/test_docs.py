"""Examples in the docs run, and print what the docs show. `bash` blocks set up or take long."""

import os
import pty
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(pattern):
    return [
        pytest.param(page, found, id=page.name)
        for page in PAGES
        for found in re.findall(pattern, page.read_text(encoding="utf-8"), re.DOTALL)
    ]


@pytest.fixture
def folder(page, tmp_path, monkeypatch):
    """With what a clone holds, and the files that the page says to save."""
    for name in ("assets", "configs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name, text in re.findall(r'```\w+ title="(.*?)"\n(.*?)```', page.read_text("utf-8"), re.S):
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("page", "example"), examples(r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?")
)
def test_python(example, folder, capsys):
    code, shown = example
    exec(code, {})
    assert capsys.readouterr().out == shown


@pytest.mark.parametrize(("page", "example"), examples(r"```console\n(.*?)```"))
def test_console(example, folder):
    for line, shown in re.findall(r"\$ (.*)\n((?:(?!\$ ).*\n)*)", example):
        program, *arguments = shlex.split(line)
        command = [Path(sys.executable).with_name(program), *arguments]
        reader, terminal = pty.openpty()
        output = terminal if shown else subprocess.DEVNULL
        subprocess.run(command, cwd=folder, stdout=output, check=True)
        if shown:
            assert os.read(reader, 4096).decode().splitlines() == shown.splitlines()
        os.close(reader), os.close(terminal)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
