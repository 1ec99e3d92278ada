"""Reads the keys. Textual waits 100 ms after Esc for the rest of a sequence, which makes every way back feel slow."""

import os
from codecs import getincrementaldecoder
from select import select

from textual import constants
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

_ESCAPE_DELAY_S = 0.015
# How soon the thread notices that the app is ending.
_IDLE_S = 0.1


class KeyboardDriver(LinuxDriver):
    def run_input_thread(self) -> None:
        if "ESCDELAY" not in os.environ:
            constants.ESCAPE_DELAY = _ESCAPE_DELAY_S  # type: ignore[misc]
        # A terminal that is not set to UTF-8 sends bytes that are not valid in it.
        parser, decode = XTermParser(), getincrementaldecoder("utf-8")(errors="replace").decode
        typed = ""
        while not self.exit_event.is_set():
            typed = decode(self._read(constants.ESCAPE_DELAY if "\x1b" in typed else _IDLE_S))
            for message in parser.feed(typed) if typed else parser.tick():
                self.process_message(message)
        # What the terminal still reports, of the mouse for one, must not reach the shell.
        self._read(_IDLE_S)

    def _read(self, patience: float) -> bytes:
        return os.read(self.fileno, 4096) if select([self.fileno], [], [], patience)[0] else b""
