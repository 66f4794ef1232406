"""Inference of the encoding in which an editor decoded a file, which LSP does not report."""

import re

from skeleta.workspace.encoding import decode_file

REPLACEMENT_CHARACTER = "\ufffd"

_LEGACY_CODECS = (
    *(f"cp{number}" for number in (1252, 1251, 1250, 1253, 1254, 1255, 1256, 1257, 1258)),
    *(f"iso8859-{number}" for number in range(1, 17) if number != 12),
    *(f"cp{number}" for number in (437, 850, 852, 857, 865, 866, 874, 1125)),
    *("koi8-r", "koi8-u", "koi8-t", "mac-roman"),
    *("cp932", "shift-jis", "euc-jp", "gb18030", "gbk", "cp950", "big5hkscs", "cp949"),
)
_CODECS_BY_EDITOR_ID = {
    re.sub(r"^cp(?=125\d|874)", "windows", codec).replace("-", ""): codec
    for codec in _LEGACY_CODECS
}
"""The codecs by their identifiers in VS Code, such as `windows1251` and `iso88591`."""

_UTF_16_BOMS = (b"\xff\xfe", b"\xfe\xff")
_NON_ASCII_RUN = re.compile(r"[^\0-\x7f]+")


def infer_editor_codec(saved_data: bytes, editor_text: str, editor_id: str | None = None) -> str:
    """Return the Python codec that best explains `editor_text` as a decoding of `saved_data`.

    The editor may have unsaved changes, so this is the codec whose decoding, with replacement
    characters, shares the most runs of non-ASCII characters with `editor_text`.

    Args:
        saved_data: The content of the file on disk.
        editor_text: The text in the editor.
        editor_id: The editor's name for the encoding, if it reports one. It wins ties.
    """
    if saved_data.startswith(_UTF_16_BOMS) or b"\0" in saved_data:
        return decode_file("the saved file", saved_data).encoding
    sample = b"\n".join(line for line in saved_data.splitlines() if not line.isascii())
    editor_runs = set(_NON_ASCII_RUN.findall(editor_text))

    def count_shared_runs(codec: str) -> int:
        runs = _NON_ASCII_RUN.findall(sample.decode(codec, "replace"))
        return len(editor_runs.intersection(runs))

    reported_codec = _CODECS_BY_EDITOR_ID.get(editor_id or "", "utf-8-sig")
    return max((reported_codec, "utf-8-sig", *_LEGACY_CODECS), key=count_shared_runs)
