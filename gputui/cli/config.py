"""`gputui config`."""

import click


@click.command()
def config() -> None:
    """Check the config files, and show the settings.

    Every setting is optional. For example:

    \b
      via = "ssh"                       # or "pod", which asks first, or "none"
      ssh_to = "ubuntu@{address}"
      helper_image = "mirror.local/pause:3.10"
      helper_namespace = "gpu-operator"
      read_only_contexts = ["prod-*"]
    """
    import tomlkit
    from msgspec.structs import asdict

    from gputui.config import files, load

    settings = {name: value for name, value in asdict(load()).items() if value != ""}
    for path in files():
        click.echo(f"# {path}{'' if path.exists() else ' (absent)'}")
    click.echo(tomlkit.dumps(settings), nl=False)
