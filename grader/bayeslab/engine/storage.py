"""Naming files, and writing them so that a crash or a full disk leaves the old or the new."""

import os
import re
import threading
from collections import Counter
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{os.getpid()}-{threading.get_ident()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_if_changed(path: Path, data: bytes) -> None:
    if not path.is_file() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)


def file_name(text: str) -> str:
    """A name in any script that every file system accepts."""
    return re.sub(r'[\x00-\x20"*/:<>?\\|~]+', "_", text).strip(".")[:60] or "_"


def numbered(name: str, seen: Counter[str]) -> str:
    """Some file systems, and most people, take no notice of case."""
    seen[name.casefold()] += 1
    return name if seen[name.casefold()] == 1 else f"{name}~{seen[name.casefold()]}"


def cache_folder() -> Path:
    import platformdirs  # not among a student's packages

    return platformdirs.user_cache_path("bayeslab")
