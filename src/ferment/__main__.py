"""Starts the command. Loading takes a second, in which Ctrl-C should just end it."""

import signal


def main() -> None:
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from ferment.cli import main as command

    signal.signal(signal.SIGINT, handler)
    command.main()


if __name__ == "__main__":
    main()
