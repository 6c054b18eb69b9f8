"""What a file is, by how it starts. The type that a site declares is often wrong, and many files have no name."""

from ctxport.core.runtime.boundary import Regex

SIGNATURE_BYTES = 12
# The start in base64, the picture's subtype, the ending. A text may start like the last two, so they name no file.
_KINDS = [
    (Regex(r"^iVBORw0KGg"), "png", "png"),
    (Regex(r"^/9j/"), "jpeg", "jpg"),
    (Regex(r"^R0lGOD"), "gif", "gif"),
    (Regex(r"^UklGR.{6}XRUJQ"), "webp", "webp"),
    (Regex(r"^AAAA..Z0eXBhdml"), "avif", "avif"),
    (Regex(r"^JVBERi"), "", "pdf"),
    (Regex(r"^Qk[0-3]"), "bmp", ""),
    (Regex(r"^(?:PHN2Z|PD94bW)"), "svg+xml", ""),
]


def picture_type(base64: str) -> str:
    """What follows `image/`, or `""` for what a browser cannot draw, such as HEIC or an error page."""
    return _kind_of(base64)[0]


def file_ending(base64: str) -> str:
    """Without its dot, or `""` if the first `SIGNATURE_BYTES` do not tell."""
    return _kind_of(base64)[1]


def _kind_of(base64: str) -> tuple[str, str]:
    for start, picture, ending in _KINDS:
        if start.test(base64[:20]):
            return picture, ending
    return "", ""
