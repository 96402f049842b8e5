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
            run_module("msprof_torch_hook", [HERE]).install()  # type: ignore[union-attr]

        setattr(spec.loader, "exec_module", run_and_hook)
        return spec


def run_module(name: str, directories: list[str]) -> ModuleType | None:
    spec = PathFinder.find_spec(name, directories)
    if spec is None or spec.loader is None:
        return None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


sys.meta_path.insert(0, ProfilerFinder)  # type: ignore[arg-type]
# This file hides the sitecustomize that the installation may have, so that one is run from here.
HIDDEN = run_module("sitecustomize", [entry for entry in sys.path if os.path.realpath(entry) != HERE])
