"""Describes the wheel. `make wheel` runs this beside prefix/, an installation that pip is to lay out as it is."""

import os

from setuptools import setup  # type: ignore[import]

setup(
    name="msprof-filters",
    version=os.environ["VERSION"],
    description="A fast offline parser for Huawei Ascend profiler captures",
    python_requires=">=3.7",
    license_files=["prefix/share/doc/msprof/NOTICES"],
    data_files=[(os.path.relpath(directory, "prefix"), [os.path.join(directory, name) for name in sorted(names)])
                for directory, _, names in sorted(os.walk("prefix")) if names],
    # The nameless package is the top of site-packages, the one place where Python reads a .pth file.
    packages=[""],
    package_data={"": ["*.pth"]},
    # The tag means glibc 2.17, which libprofctl needs. pip knows this spelling of it from release 19.3 on.
    options={"bdist_wheel": {"plat_name": "manylinux2014_" + os.environ["ARCH"]}},
)
