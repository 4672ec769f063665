"""Writing files so that a reader, or a crash, never sees half of one."""

import tempfile
import uuid
from pathlib import Path

from symbolic.errors import InputError


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace ``path`` in one step, creating its folder if needed."""
    draft = path.parent / f".{path.name}.{uuid.uuid4().hex}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def require_writable_folder(folder: Path) -> None:
    """Fail before a long run, not after it, if its output would have nowhere to go."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write into the folder {folder}: {error.strerror}") from None
