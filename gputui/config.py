"""The config files. A mistake in one is an error, because it might otherwise cost a read-only protection."""

import os
import pwd
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from gputui.errors import GputuiError

SYSTEM_FILE = Path("/etc/gputui/config.toml")
_Word = Annotated[str, msgspec.Meta(pattern=r"^\S+\Z")]


class Config(msgspec.Struct, frozen=True):
    via: Literal["none", "ssh", "pod"] = "none"
    ssh_to: Annotated[str, msgspec.Meta(pattern=r"^([^\s{}]|\{node\}|\{address\})+\Z")] = ""
    helper_image: _Word = ""
    helper_namespace: _Word = ""
    read_only_contexts: tuple[Annotated[str, msgspec.Meta(pattern=r"^\S(.*\S)?\Z")], ...] = ()


def _own_file() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path("~/.config").expanduser()) / "gputui/config.toml"


def _file_before_sudo() -> Path | None:
    with suppress(KeyError):
        return Path(pwd.getpwnam(os.environ["SUDO_USER"]).pw_dir) / ".config/gputui/config.toml"
    return None


def playbook_folders() -> list[Path]:
    """The system's, which also holds under sudo, and then the user's."""
    return [file.with_name("playbooks") for file in (SYSTEM_FILE, _own_file())]


def files() -> list[Path]:
    """Later ones override earlier ones."""
    return list(dict.fromkeys(filter(None, (SYSTEM_FILE, _file_before_sudo(), _own_file()))))


def _read(path: Path) -> dict[str, Any]:
    try:
        content = path.read_bytes()
    except OSError as error:
        if isinstance(error, FileNotFoundError | NotADirectoryError) and not path.is_symlink():
            return {}
        way_out = "unset SUDO_USER to go without it" if path == _file_before_sudo() else "mend or remove it"
        raise GputuiError(
            f"cannot read {path}, which may make contexts read-only: {error.strerror}; {way_out}"
        ) from None
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        settings = tomlkit.parse(content.decode("utf-8-sig")).unwrap()
        for key in (key for key in settings if key not in Config.__struct_fields__):
            known = get_close_matches(key, Config.__struct_fields__, 1) or Config.__struct_fields__
            raise GputuiError(f"{path}: there is no setting {key}; write {' or '.join(known)}")
        msgspec.convert(settings, Config)
    except UnicodeDecodeError:
        raise GputuiError(f"{path} is not UTF-8; save it as that") from None
    except (TOMLKitError, msgspec.ValidationError) as error:
        raise GputuiError(f"{path}: {error}; correct it after the example in `gputui config --help`") from None
    return settings


def load() -> Config:
    """Read-only contexts add up. They are all that root takes from the file of the user who ran sudo."""
    settings: dict[str, Any] = {}
    patterns: list[str] = []
    for path in files():
        found = _read(path)
        patterns += found.get("read_only_contexts", ())
        if path in (SYSTEM_FILE, _own_file()):
            settings |= found
    return msgspec.convert(settings | {"read_only_contexts": list(dict.fromkeys(patterns))}, Config)
