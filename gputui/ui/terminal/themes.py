"""The colours. Text names one of the terminal's eight, and each theme says what those look like."""

from collections.abc import Mapping
from dataclasses import replace

from rich.terminal_theme import TerminalTheme
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

# Black, red, green, yellow, blue, magenta, cyan, white. The greys stay grey among 256 colours.
_DARK = ("#17191d", "#f7768e", "#8fd17f", "#e5b567", "#7aa2f7", "#bb9af7", "#6fd0dc", "#d8dbe2")
_LIGHT = ("#fafafa", "#c01c36", "#1d7330", "#8a5a00", "#1f57c3", "#7b3fb8", "#0a6c7c", "#24272d")


def _palette(colours: tuple[str, ...]) -> TerminalTheme:
    rgb = [Color.parse(each).rgb for each in colours]
    return TerminalTheme(rgb[0], rgb[-1], rgb)


def _painted(name: str, colours: tuple[str, ...], bar: str, cursor: str, edge: str) -> Theme:
    background, red, green, yellow, blue, _, _, foreground = colours
    return Theme(
        name,
        primary=blue,
        warning=yellow,
        error=red,
        success=green,
        foreground=foreground,
        background=background,
        surface=background,
        panel=bar,
        dark=name == "dark",
        variables={
            "border-blurred": edge,
            "block-cursor-background": cursor,
            **dict.fromkeys(("scrollbar", "scrollbar-hover", "scrollbar-active"), edge),
            "scrollbar-background": background,
        },
    )


# It keeps the terminal's own background and text, so that it suits light and dark ones alike.
_TERMINAL = replace(
    BUILTIN_THEMES["ansi-dark"],
    name="terminal",
    variables=BUILTIN_THEMES["ansi-dark"].variables
    | dict.fromkeys(("border-blurred", "block-cursor-background", "scrollbar-background"), "ansi_default")
    | dict.fromkeys(("input-cursor-background", "input-cursor-foreground"), "ansi_default")
    | {"input-cursor-text-style": "reverse"},
)
THEMES = {
    "dark": _painted("dark", _DARK, bar="#272a30", cursor="#31353d", edge="#4b505a"),
    "light": _painted("light", _LIGHT, bar="#e6e7ea", cursor="#dcdee1", edge="#a9adb5"),
    "terminal": _TERMINAL,
}
DARK_PALETTE, LIGHT_PALETTE = _palette(_DARK), _palette(_LIGHT)


def theme_for(environment: Mapping[str, str]) -> str:
    many_colours = "256" in environment.get("TERM", "") or environment.get("COLORTERM") in ("truecolor", "24bit")
    if "NO_COLOR" in environment:
        return "terminal"
    if (chosen := environment.get("GPUTUI_THEME", "")) in THEMES:
        return chosen
    if not many_colours:
        return "terminal"
    return "light" if environment.get("COLORFGBG", "").endswith((";7", ";15")) else "dark"
