from gputui.cli.main import run

run()
