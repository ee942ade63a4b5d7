"""Short hashes, by which earlier work is found again."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def digest(*values: object) -> str:
    """Of bytes, and of values whose `repr` says all there is to them."""
    total = hashlib.sha256()
    for value in values:
        data = value if isinstance(value, bytes) else ascii(value).encode()
        total.update(hashlib.sha256(data).digest())
    return total.hexdigest()[:32]


def digest_files(base: Path, paths: Iterable[Path]) -> str:
    """Of their names within `base`, and their contents. Litter such as .DS_Store is left out."""
    hashes = {}
    for path in paths:
        parts = path.relative_to(base).parts
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
            hashes["/".join(parts)] = digest(path.read_bytes())
    return digest(sorted(hashes.items()))
