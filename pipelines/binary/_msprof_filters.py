"""Lets torch_npu and MindSpore find the entry scripts that pip has installed. See msprof-install(7).

They want the real path of the first msprof on PATH to be under tools/, but a wheel cannot make bin/msprof a link.
So if the first is that copy, the directory of the original goes before it.

Python imports this module at every start, from msprof_filters.pth, so it imports nothing that is not loaded by then.
"""

import os


def put_original_before_copy() -> None:
    directories = os.environ.get("PATH", "").split(os.pathsep)
    for index, directory in enumerate(directories):
        msprof = os.path.join(directory, "msprof")
        if os.path.isfile(msprof) and os.access(msprof, os.X_OK):
            prefix = os.path.dirname(os.path.dirname(os.path.realpath(msprof)))
            if os.path.isdir(os.path.join(prefix, "share/msprof")):
                directories.insert(index, os.path.join(prefix, "tools/profiler/bin"))
                os.environ["PATH"] = os.pathsep.join(directories)
            return


put_original_before_copy()
