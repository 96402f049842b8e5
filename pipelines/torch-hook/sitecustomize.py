"""Lets msprof-torch do torch_npu's analysis, if this directory is in PYTHONPATH. See msprof-torch(1).

Python imports this module at every start, so it only waits for torch_npu and imports little until then.
"""
from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from types import ModuleType

HERE = os.path.dirname(os.path.realpath(__file__))
# The directories whose sitecustomize has had its turn. This file may run again, as a copy or from a sitecustomize that
# also runs the one it hides, so all share the set.
PASSED: set[str] = vars(sys).setdefault("_msprof_hook_passed", set())


class ProfilerFinder:
    """Finds torch_npu.profiler as Python would, and installs the hook once that has been run."""

    @staticmethod
    def find_spec(name: str, path: list[str] | None = None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name == "torch_npu.profiler" else None
        if spec is None or spec.loader is None:
            return None
        run_package = spec.loader.exec_module

        def run_and_hook(module: ModuleType) -> None:
            run_package(module)
            run_module(PathFinder.find_spec("msprof_torch_hook", [HERE])).install()  # type: ignore[union-attr]

        setattr(spec.loader, "exec_module", run_and_hook)
        return spec


def run_module(spec: ModuleSpec | None) -> ModuleType | None:
    if spec is None or spec.loader is None:
        return None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def run_hidden() -> ModuleType | None:
    """Runs the next sitecustomize on the path that has not run. Those before this one have, or would not be hidden by it."""
    directories = [os.path.realpath(entry) for entry in sys.path]
    PASSED.update(directories[:directories.index(HERE)] if HERE in directories else directories, [HERE])
    for directory in directories:
        if directory not in PASSED:
            PASSED.add(directory)
            spec = PathFinder.find_spec("sitecustomize", [directory])
            if spec and spec.loader:
                return run_module(spec)
    return None


if not PASSED:
    sys.meta_path.insert(0, ProfilerFinder)  # type: ignore[arg-type]
HIDDEN = run_hidden()
