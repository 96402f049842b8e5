"""Replaces NpuProfiler.analyse of torch_npu. Whatever msprof-torch cannot do goes to the original."""
from __future__ import annotations

import inspect
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

BIN = Path(__file__).resolve().parents[3] / "bin"
MODULES = ("torch_npu.profiler.analysis._npu_profiler", "torch_npu.profiler.analysis.npu_profiler")
PARAMETERS = ["input_path", "analysis_type", "output_path", "kwargs"]
ALL_FILES, TRACE = "tensorboard_trace_handler", "export_chrome_trace"


def decline(why: str) -> None:
    print(f"msprof-torch: {why}, so torch_npu does the analysis", file=sys.stderr)


def run(command: list[str], output: str = os.devnull) -> None:
    """Python takes every status for 0 if the program ignores SIGCHLD, so a shell waits for the command and prints it."""
    script = 'output=$1; shift; "$@" >"$output"; echo $?'
    shell = subprocess.run(["/bin/sh", "-c", script, "sh", output, *command], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    if shell.stdout != b"0\n":
        raise subprocess.CalledProcessError(int(shell.stdout or shell.returncode or 1), command)


def has_results(directory: str) -> bool:
    """Whether torch_npu would delete results there, which it does before it looks at the raw data."""
    top = Path(directory).expanduser()
    return any(top.glob("ASCEND_PROFILER_OUTPUT/[!.]*")) or any(top.glob("*/ASCEND_PROFILER_OUTPUT/[!.]*"))


def write_all_files(directory: str, options: dict[str, Any]) -> None:
    command = [str(BIN / "msprof-torch")]
    if options.get("export_type"):
        command.append("--type=text" if "text" in options["export_type"] else "--type=db")
    if options.get("max_process_number"):
        command.append(f"--jobs={options['max_process_number']}")
    had_results = has_results(directory)
    try:
        run([*command, "--", directory])
    except (subprocess.CalledProcessError, OSError):
        if not had_results:
            raise
        print(f"msprof-torch: {directory}: torch_npu is not asked to try, since it would delete the earlier results",
              file=sys.stderr)


def write_trace(directory: str, path: str) -> None:
    staged = Path(f"{path}.{os.getpid()}.part")
    staged.parent.mkdir(mode=0o750, parents=True, exist_ok=True)
    staged.touch(mode=0o640, exist_ok=False)
    try:
        run([str(BIN / "prof-timeline"), "--torch", "--", directory], str(staged))
        staged.replace(path)
    finally:
        if staged.exists():
            staged.unlink()


def install() -> None:
    profiler = next((getattr(sys.modules[name], "NpuProfiler", None) for name in MODULES if name in sys.modules), None)
    original: Any = getattr(profiler, "analyse", None)
    if not callable(original) or list(inspect.signature(original).parameters) != PARAMETERS:
        decline("this release of torch_npu is unknown")
        return

    def attempt(input_path: str, analysis_type: str, output_path: str | None, kwargs: dict[str, Any]) -> None:
        try:
            if analysis_type == ALL_FILES:
                return write_all_files(os.fspath(input_path), kwargs)
            if analysis_type == TRACE and output_path:
                return write_trace(os.fspath(input_path), output_path)
            decline(f"it does not write {analysis_type}")
        except subprocess.CalledProcessError as error:
            decline(f"it failed with status {error.returncode}")
        except OSError as error:
            decline(f"it failed ({error})")
        original(input_path, analysis_type, output_path, **kwargs)

    def analyse(input_path: str, analysis_type: str = ALL_FILES, output_path: str | None = None, **kwargs: Any) -> None:
        if kwargs.get("async_mode"):
            # Python waits for the thread at exit, unless it is a daemon like the thread that starts it may be.
            arguments = (input_path, analysis_type, output_path, kwargs)
            threading.Thread(target=attempt, args=arguments, daemon=False).start()
        else:
            attempt(input_path, analysis_type, output_path, kwargs)

    setattr(profiler, "analyse", staticmethod(analyse))
