#!/usr/bin/env python3
"""Opens a local page in headless Chromium, and writes a result to standard output.

    chromium.py phone PAGE SCRIPT   the value of the script, on a screen 390 px wide
    chromium.py print PAGE          a PDF on A4

Chromium's own options cannot do either: a window is never that narrow, and --print-to-pdf prints the backgrounds
that a user's print dialog leaves out. So this speaks the DevTools protocol, through a pair of pipes.
"""

import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Dict

OPTIONS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
           "--disable-component-update", "--disable-sync", "--log-level=3", "--remote-debugging-pipe"]


class Browser:
    def __init__(self, profile: str) -> None:
        # Chromium refuses to start as root with its sandbox.
        command = [os.environ.get("CHROMIUM", "chromium"), *OPTIONS, f"--user-data-dir={profile}",
                   *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # It reads requests from descriptor 3 and answers on 4, each ended by NUL.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", *command],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.session: Dict[str, str] = {}

    def send(self, method: str, **params: Any) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode() + b"\0")

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 20)
            if not more:
                sys.exit("chromium.py: the browser ended without an answer")
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        if "error" in message or "exceptionDetails" in message.get("result", {}):
            sys.exit(f"chromium.py: {message}")
        return message

    def call(self, method: str, **params: Any) -> Any:
        self.send(method, **params)
        while True:
            message = self.receive()
            if "id" in message:
                return message["result"]

    def open(self, page: Path) -> None:
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        self.call("Page.navigate", url=page.resolve().as_uri())
        self.evaluate("new Promise(done => document.readyState == 'complete' ? done() : addEventListener('load', done))")

    def evaluate(self, script: str) -> Any:
        return self.call("Runtime.evaluate", expression=script, awaitPromise=True)["result"].get("value")

    def close(self) -> None:
        self.session = {}
        self.send("Browser.close")
        self.process.communicate()


def main() -> None:
    with tempfile.TemporaryDirectory() as profile:
        browser = Browser(profile)
        browser.open(Path(sys.argv[2]))
        if sys.argv[1] == "phone":
            browser.call("Emulation.setDeviceMetricsOverride", width=390, height=844, deviceScaleFactor=1, mobile=True)
            print(browser.evaluate(Path(sys.argv[3]).read_text(encoding="utf-8")))
        else:
            pdf = browser.call("Page.printToPDF", paperWidth=8.27, paperHeight=11.69, printBackground=False)
            sys.stdout.buffer.write(base64.b64decode(pdf["data"]))
        browser.close()


if __name__ == "__main__":
    main()
