"""Writing a file so that it is either wholly new or wholly what it was."""

import os
import shutil
import uuid
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    target = path.resolve()  # a link stays a link
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"{path.name} is read-only")
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
