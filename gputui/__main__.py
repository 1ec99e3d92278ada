from gputui.cli.main import main

main(prog_name="gputui")
