"""Headless Chromium, driven over its debugging pipe, in a network with only loopback where that is allowed."""
import base64
import json
import os
import shutil
import subprocess

from support import loopback
from support.sandbox import skip

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--remote-debugging-pipe"]


class Browser:
    def __init__(self, folder, on_end):
        program = shutil.which("chromium") or skip("chromium is not installed")
        loopback.leave_the_network()
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        # It reads descriptor 3 and writes descriptor 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", program, *FLAGS, *as_root,
             f"--user-data-dir={folder}/chromium"], env={"HOME": str(folder), "PATH": "/usr/bin:/bin"},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)
        on_end(self.close)
        self.calls, self.unread, self.events, self.session = 0, b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Network", "Audits"):
            self.call(f"{domain}.enable")

    def close(self):
        self.process.terminate()
        self.process.communicate()

    def read(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 20)
            assert more, "Chromium has gone"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while (reply := self.read()).get("id") != self.calls:
            pass
        assert "result" in reply, reply
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, file, scheme="light", width=1100, height=800):
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.events = []
        self.call("Page.navigate", url=file.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.read()

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(one => one.textContent)")

    def requests(self):
        return [request["request"]["url"] for request in self.seen("Network.requestWillBeSent")]

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
