"""Makes outside text safe to show: no terminal control, no secrets, no endless lines."""

import re

LONGEST_LINE = 2000

_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]{0,512}(?:\x07|\x1b\\)")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SECRET = re.compile(
    r"""(?ix)
    ( (?:password|passwd|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|\bauth|authorization)
      ["']? \ {0,8} [=:] \ {0,8} \[? )
    ( "[^"]*" | '[^']*' | (?:bearer\ |basic\ )? [^\s,]+ )"""
)
# One word, such as a name.
_HARMLESS = re.compile(r"[A-Za-z0-9_./-]{0,256}")
_URL_CREDENTIALS = re.compile(r"(://)[^/\s@]{1,256}@")
_BEARER = re.compile(r"(?i)\b(bearer )[\w.~+/=-]{16,}")


def _plain_line(line: str) -> str:
    if len(line) > LONGEST_LINE:
        line = line[:LONGEST_LINE] + "…"
    line = _UNPRINTABLE.sub("\ufffd", _ESCAPE.sub("", line.removesuffix("\r")))
    line = _SECRET.sub(r"\1<hidden>", line)
    return _BEARER.sub(r"\1<hidden>", _URL_CREDENTIALS.sub(r"\1<hidden>@", line))


def plain(text: str) -> str:
    if _HARMLESS.fullmatch(text):
        return text
    return "\n".join(map(_plain_line, text.split("\n")))


def lines_matching(pattern: re.Pattern[str], text: str, most: int = 2) -> list[str]:
    """The last distinct lines that match, oldest first, in time linear in the text."""
    found: dict[str, None] = {}
    position = 0
    while position < len(text) and (match := pattern.search(text, position)):
        end = text.find("\n", match.end())
        end = len(text) if end < 0 else end
        found[text[text.rfind("\n", 0, match.start()) + 1 : end].strip()] = None
        position = end + 1
    return list(found)[-most:]


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def some(names: list[str] | tuple[str, ...], most: int = 5) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")
