"""Zip files that are the same each time they are made."""

import io
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name in sorted(files):
            entry = ZipInfo(name)  # which has a fixed date
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, files[name], ZIP_DEFLATED)
    return content.getvalue()
