#!/usr/bin/env python3
# Part of the prof-* filters: `make install` replaces no file in this place that lacks these words.
"""The vendor's msprof.py command line. It hands over to msprof; see msprof.py(1)."""

import os
import signal

# Ctrl-C is to end this script without a traceback, also during the imports. msprof-python has it ignored until here.
if signal.getsignal(signal.SIGINT) != signal.SIG_IGN or "MSPROF_AFTER_COLLECTION" in os.environ:
    signal.signal(signal.SIGINT, signal.SIG_DFL)

import argparse
from pathlib import Path
from typing import Any, Dict, List, Tuple

# Each option is stored under the name that msprof has for it.
OPTIONS: Dict[str, Tuple[List[str], Dict[str, Any]]] = {
    "output": (["-dir", "--collection-dir"], {"metavar": "DIR", "required": True, "help": "the capture"}),
    "model-id": (["--model-id"], {"metavar": "M", "help": "with --iteration-id: only that iteration"}),
    "iteration-id": (["--iteration-id"], {"metavar": "N"}),
    "iteration-count": (["--iteration-count"], {"metavar": "K", "help": "K iterations, from N on"}),
    "reports": (["-reports", "--reports"], {"metavar": "FILE", "help": "the tracks of the timeline"}),
    "summary-format": (["--format"], {"choices": ["csv", "json"]}),
    "rule": (["-r", "--rule"], {"metavar": "LIST", "help": "communication, communication_matrix or both"}),
    "type": (["--type"], {"choices": ["text", "db"]}),
    "clear": (["--clear"], {"action": "store_const", "const": "on", "help": "then remove sqlite/"}),
}
SELECTION = ["model-id", "iteration-id", "iteration-count", "clear"]


def add_command(commands: Any, name: str, about: str, mode: List[str], options: List[str]) -> None:
    command = commands.add_parser(name, help=about, description=about)
    command.set_defaults(mode=mode)
    for option in ["output", *options]:
        flags, settings = OPTIONS[option]
        command.add_argument(*flags, dest=option, **settings)


def read_arguments() -> Dict[str, Any]:
    parser = argparse.ArgumentParser(description="Reads Ascend profiler captures.",
                                     epilog="example: msprof.py export summary -dir PROF_DIR")
    commands = parser.add_subparsers(dest="command", required=True)
    add_command(commands, "import", "write the sqlite/ directories", ["--parse=on"], [])
    add_command(commands, "query", "print the devices, models and iterations", ["--query=on"], [])
    add_command(commands, "analyze", "analyze communication", ["--analyze=on"], ["rule", "type", "clear"])
    export = commands.add_parser("export", help="write the timeline, the summaries or the database")
    kinds = export.add_subparsers(dest="kind", required=True)
    add_command(kinds, "timeline", "write the timeline", ["--export=on", "--only=timeline,db"],
                [*SELECTION, "reports"])
    add_command(kinds, "summary", "write the summaries", ["--export=on", "--only=summary,db"],
                [*SELECTION, "summary-format"])
    add_command(kinds, "db", "write the database", ["--export=on", "--type=db"], [])
    return vars(parser.parse_args())


def main() -> None:
    arguments = read_arguments()
    options = [f"--{name}={arguments[name]}" for name in OPTIONS if arguments.get(name) is not None]
    msprof = str(Path(__file__).resolve().parents[3] / "bin" / "msprof")
    # Python ignores these, and a shell cannot undo what it inherits.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(msprof, [msprof, *arguments["mode"], *options])


if __name__ == "__main__":
    main()
