"""Writing files whole, and packing them so that equal contents give equal bytes."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

Files = Mapping[str, bytes]  # contents by relative path


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that a run that is killed leaves no half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    draft.replace(path)


def read_tree(folder: Path, prefix: str = "") -> dict[str, bytes]:
    """Every file below the folder, except caches and hidden files."""
    return {
        prefix + inside.as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and (inside := path.relative_to(folder))
        and not any(part.startswith(".") or part == "__pycache__" for part in inside.parts)
    }


def write_tree(folder: Path, files: Files) -> None:
    for name, content in files.items():
        write_whole(folder / name, content)


def zipped(files: Files) -> bytes:
    """A zip of the files, in which scripts are executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode would be ignored
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
