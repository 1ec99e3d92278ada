"""A symbol and a colour for each state, so that none is shown by colour alone."""

from rich.text import Span, Text

from gputui.evidence.text import plain

_GOOD, _BAD, _CAUTION = ("✔", "green"), ("✖", "bold red"), ("▲", "yellow")
_BUSY, _UNSEEN = ("…", "cyan"), ("?", "yellow")
MARKS = {
    **dict.fromkeys(("ok", "healthy", "passed", "done", "recommended", "fixed", "rolled back"), _GOOD),
    **dict.fromkeys(("broken", "critical", "blocked", "failed", "not fixed", "unreadable"), _BAD),
    **dict.fromkeys(("warning", "loss", "partly fixed", "partly rolled back"), _CAUTION),
    **dict.fromkeys(("stopped", "interrupted", "abandoned"), _CAUTION),
    **dict.fromkeys(("waiting", "in-progress", "start", "running"), _BUSY),
    **dict.fromkeys(("unknown", "not seen"), _UNSEEN),
    "possible": ("○", "cyan"),
    "info": ("i", "cyan"),
    "unused": ("-", "dim"),
}
CURSOR = "▌"


def text(content: str, style: str = "") -> Text:
    """The way for outside text onto the screen: never markup, never terminal control."""
    shown = plain(content).expandtabs(4)
    # As a span, the style counts when texts are compared.
    return Text(shown, spans=[Span(0, len(shown), style)] if style else None)


def mark(state: str, label: str = "") -> Text:
    symbol, style = MARKS[state]
    return text(f"{symbol} {label}".rstrip(), style)


def heading(title: str, first: bool = False) -> Text:
    return text(title if first else f"\n{title}", "bold blue")
