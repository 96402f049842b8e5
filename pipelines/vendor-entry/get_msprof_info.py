#!/usr/bin/env python3
# Part of the prof-* filters: `make install` replaces no file in this place that lacks these words.
"""Prints the description of a capture that MindSpore reads; see msprof.py(1)."""

import argparse
import json
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any, Dict, List

Json = Dict[str, Any]

DEVICE_KEYS = {"Device Id": "id", "AI Core Number": "ai_core_num", "AI CPU Number": "ai_cpu_core_num",
               "Control CPU Number": "ctrl_cpu_core_num", "Control CPU Type": "ctrl_cpu_id",
               "TS CPU Number": "ts_cpu_core_num"}
CPU_KEYS = ["Name", "Type", "Frequency", "Logical_CPU_Count"]
JSON_LIMIT = 64 << 20


def load(directory: Path, name: str) -> Json:
    """The metadata file NAME, or NAME.N of device N. Empty if there is none."""
    for path in [directory / name, *sorted(directory.glob(name + ".*[0-9]"))]:
        if path.is_file():
            try:
                if path.stat().st_size > JSON_LIMIT:
                    raise ValueError("is larger than 64 MB")
                return dict(json.loads(path.read_text(encoding="utf-8-sig", errors="replace")))
            except (ValueError, TypeError, RecursionError) as error:
                raise ValueError(f"{path}: {error}") from error
    return {}


def iterations(device: Path, device_id: Any) -> List[Json]:
    """The device's rows of the query table."""
    msprof = Path(__file__).resolve().parents[3] / "bin" / "msprof"
    query = subprocess.run([str(msprof), "--query=on", f"--output={device.parent}"], stdout=subprocess.PIPE)
    if query.returncode not in (0, 3):
        raise ValueError(f"{device.parent}: msprof --query=on failed")
    lines = query.stdout.decode(errors="replace").split("\n")
    header, *table = [[cell.strip() for cell in line.split("\t")] for line in lines if "\t" in line]
    rows = [dict(zip(header, cells)) for cells in table]
    return [{"Device Id": device_id, "Model Id": number(row["Model ID"]),
             "Iteration Number": number(row["Iteration Number"])}
            for row in rows if row["Dir Name"] == device.name]


def number(cell: str) -> Any:
    return int(cell) if cell.isdecimal() else cell


def describe(directory: Path) -> Json:
    info = load(directory, "info.json")
    if not info:
        raise ValueError(f"{directory}: has no info.json; name a capture's host or device_N directory")
    size = sum(path.stat().st_size for path in directory.rglob("*") if path.is_file())
    cpus = info.get("CPU") or []
    device = (info.get("DeviceInfo") or [{}])[0]
    return {
        "collection_info": {"Collection start time": load(directory, "start_info").get("collectionTimeBegin"),
                            "Collection end time": load(directory, "end_info").get("collectionTimeEnd"),
                            "Result Size": f"{round(size / 2 ** 20, 6)} MB"},
        "device_info": {label: device.get(key) for label, key in DEVICE_KEYS.items() if device},
        "host_info": {"cpu_info": [{"CPU ID": f"CPU{cpu.get('Id')}", **{key: cpu.get(key) for key in CPU_KEYS}}
                                   for cpu in cpus],
                      "cpu_num": sum(int(cpu.get("Logical_CPU_Count") or 0) for cpu in cpus),
                      "Host Computer Name": info.get("hostname"), "Host Operating System": info.get("OS")},
        "model_info": {"iterations": iterations(directory, device.get("id")) if device else []},
        "version_info": {"analysis_version": "1.0", "collection_version": info.get("version", "N/A"),
                         "drv_version": info.get("drvVersion", 0)},
    }


def main() -> int:
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C needs no traceback
    parser = argparse.ArgumentParser(description="Describes one directory of a capture, as JSON.",
                                     epilog="example: get_msprof_info.py -dir PROF_DIR/device_0")
    parser.add_argument("-dir", "--collection-dir", metavar="DIR", type=Path, required=True,
                        help="a capture's host or device_N directory; a capture stands for its host")
    directory = parser.parse_args().collection_dir.expanduser().resolve()
    try:
        data = describe(directory / "host" if (directory / "host").is_dir() else directory)
    except (OSError, ValueError, TypeError, LookupError, AttributeError) as error:
        print(json.dumps({"status": 1, "info": str(error), "data": ""}))
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 1
    print(json.dumps({"status": 0, "info": "", "data": data}))
    return 0


if __name__ == "__main__":
    sys.exit(main())
