import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import ROOT

from spacy_coherence.corpora.manifest import read_manifest
from spacy_coherence.corpora.sampling import FORMATS

FILES = {"a.txt": b"First.", "b #2.txt": b"Second."}


@pytest.fixture
def mirror(tmp_path):
    folder = tmp_path / "mirror" / "owner"
    folder.mkdir(parents=True)
    for name, data in FILES.items():
        (folder / name).write_bytes(data)
    sums = [f"{hashlib.sha256(data).hexdigest()}  {name}" for name, data in FILES.items()]
    (tmp_path / "sums").write_text("\n".join(["[owner]", *sums]))
    (tmp_path / "mix.yml").write_text("one: {format: auto, licence: MIT, checksums: sums}")
    return folder


@pytest.fixture(params=["folder", "http"])
def fetch(request, cli, mirror, tmp_path):
    command = partial(cli, "fetch", tmp_path / "mix.yml", "-o", tmp_path / "data", "--base")
    if request.param == "folder":
        yield partial(command, mirror.parent)
        return
    handler = partial(SimpleHTTPRequestHandler, directory=mirror.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield partial(command, f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()


def test_only_missing_and_damaged_files_are_fetched(fetch, tmp_path):
    assert "Fetched 2 " in fetch()[1]
    assert "Fetched 0 " in fetch()[1]
    (tmp_path / "data/owner/a.txt").write_text("Fir")
    assert "Fetched 1 " in fetch()[1]
    assert {path.name: path.read_bytes() for path in (tmp_path / "data/owner").iterdir()} == FILES


@pytest.mark.parametrize(("data", "cause"), [(None, "Could not fetch"), (b"Other.", "checksum")])
def test_a_failed_fetch_stops_with_the_file_and_the_cause(fetch, mirror, tmp_path, data, cause):
    (mirror / "a.txt").write_bytes(data) if data else (mirror / "a.txt").unlink()
    status, _, message = fetch()
    assert (status, cause in message, "a.txt" in message) == (1, True, True)
    assert not (tmp_path / "data/owner/a.txt").exists()


def test_a_path_that_leaves_the_folder_is_refused(mirror, tmp_path):
    (tmp_path / "sums").write_text("00  ../outside.txt")
    with pytest.raises(ValueError, match="inside the folder"):
        read_manifest(tmp_path / "mix.yml")


def test_the_training_mix_is_pinned_to_commits():
    corpora = read_manifest(ROOT / "assets" / "corpora.yml")
    assert sum(corpus.share for corpus in corpora) == pytest.approx(1)
    for corpus in corpora:
        assert corpus.format in ("auto", *FORMATS)
        assert {len(name.split("/")[2]) for name in corpus.digests} == {40}
