"""Copy a manifest's files from a base address or a folder, and verify each one."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import requests
from requests.adapters import HTTPAdapter, Retry
from tqdm import tqdm

from ..files import replacing

GITHUB = "https://raw.githubusercontent.com"
_THREADS = 8
_TIMEOUT_SECONDS = 60


def fetch(digests: dict[str, str], base: str, output: Path) -> int:
    """Fetch the files that `output` lacks or holds damaged, and return their number."""
    is_remote = base.startswith(("http://", "https://"))
    if not is_remote and not Path(base).is_dir():
        raise ValueError(f"'{base}' is neither an http(s) address nor a folder.")
    wanted = [name for name, digest in digests.items() if not _is_intact(output / name, digest)]
    session = requests.Session()
    retry = Retry(total=4, connect=1, backoff_factor=1, status_forcelist=(429, 500, 502, 503, 504))
    session.mount(base, HTTPAdapter(max_retries=retry))

    def fetch_one(name: str) -> None:
        address = f"{base.rstrip('/')}/{quote(name) if is_remote else name}"
        try:
            data = _download(session, address) if is_remote else Path(address).read_bytes()
        except OSError as error:
            raise OSError(
                f"Could not fetch {address}: {error}\nFiles fetched so far are kept. "
                "Run again to resume, or name another base address."
            ) from error
        if (found := hashlib.sha256(data).hexdigest()) != digests[name]:
            raise ValueError(f"{address} has the checksum {found}, expected {digests[name]}.")
        with replacing(output / name) as draft:
            draft.write_bytes(data)

    # The first failure cancels the files that are still waiting.
    with session, ThreadPoolExecutor(_THREADS) as pool:
        fetched = pool.map(fetch_one, wanted)
        return sum(1 for _ in tqdm(fetched, total=len(wanted), unit="file", disable=None))


def _download(session: requests.Session, address: str) -> bytes:
    response = session.get(address, timeout=_TIMEOUT_SECONDS)
    response.raise_for_status()
    return response.content


def _is_intact(path: Path, digest: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == digest
