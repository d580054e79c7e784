"""Real browsers, with one way to drive them. Each takes HOST for loopback, and reaches no other."""
import base64
import itertools
import json
import os
import shutil
import socket
import subprocess

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from support.harness import BIN, PATIENCE_S, wait_until

# Unlike localhost, it is not a secure context: the case of a club's phones.
HOST = "club.test"
PACKAGE = BIN.parent / "client" / "web"
ENTER, HOME, RIGHT, DOWN = "\ue007", "\ue011", "\ue014", "\ue015"

# Each saves CPU: on drawing in software, and on processes and pages that no test looks at.
THRIFT = ("disable-software-rasterizer", "force-prefers-reduced-motion", "disable-extensions",
          "disable-site-isolation-trials", "renderer-process-limit=1", "disable-breakpad",
          "disable-features=BackForwardCache,RenderDocument,SpareRendererForSitePerProcess,"
          "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI,"
          "OptimizationHints,Translate,MediaRouter,AutofillServerCommunication")

FIND = """const found = document.querySelector(arguments[0]);
if (!found?.checkVisibility()) return null;
found.scrollIntoView({block: 'center'});
const box = found.getBoundingClientRect();
const point = [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
return found.contains(document.elementFromPoint(...point)) ? point : null;"""


def address_of(site):
    return f"http://{HOST}:{site.port}"


class Browser:
    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def attributes(self, selector, name):
        return self.run("return [...document.querySelectorAll(arguments[0])]"
                        ".map(e => e.getAttribute(arguments[1]))", selector, name)

    def count(self, selector):
        return len(self.texts(selector))

    def url(self):
        return self.run("return location.href")

    def title(self):
        return self.run("return document.title")

    def expect(self, selector, text="", timeout=PATIENCE_S):
        try:
            wait_until(lambda: any(text in found for found in self.texts(selector)),
                       f"{text!r} in {selector}", timeout, every_s=0.05)
        except AssertionError as error:
            raise AssertionError(f"{error}, on {self.run('return document.body.innerText')!r}")

    def expect_none(self, selector):
        wait_until(lambda: not self.count(selector), f"{selector} to go", every_s=0.05)

    def click(self, selector):
        """With the pointer, once the element is there and nothing covers it."""
        x, y = wait_until(lambda: self.run(FIND, selector), f"{selector} to click", every_s=0.05)
        self.perform({"type": "pointer", "id": "mouse", "actions": [
            {"type": "pointerMove", "x": x, "y": y, "duration": 0},
            {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]})

    def press(self, keys):
        self.perform({"type": "key", "id": "keyboard", "actions": [
            {"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]})

    def type(self, selector, keys):
        self.expect(selector)
        self.run("const field = document.querySelector(arguments[0]); field.focus();"
                 "field.select?.()", selector)
        self.press(keys)


class Chromium(Browser):
    def __init__(self, folder, **preferences):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                     "disable-background-networking", "disable-component-update", "no-proxy-server",
                     "disable-dev-shm-usage", "hide-scrollbars", f"user-data-dir={folder}",
                     f"host-resolver-rules=MAP *{HOST} 127.0.0.1, MAP * ~NOTFOUND"):
            options.add_argument(f"--{flag}")
        for flag in THRIFT:
            options.add_argument(f"--{flag}")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.accept_insecure_certs = True
        options.add_experimental_option("prefs", preferences)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)
        self.get, self.run = self.driver.get, self.driver.execute_script
        self.reload, self.devtools = self.driver.refresh, self.driver.execute_cdp_cmd

    def perform(self, actions):
        self.driver.execute("actions", {"actions": [actions]})

    def resize(self, width, height, scale=1):
        self.devtools("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": scale, "mobile": False})

    def prefer(self, scheme):
        self.devtools("Emulation.setEmulatedMedia", {"features": [
            {"name": "prefers-color-scheme", "value": scheme},
            {"name": "prefers-reduced-motion", "value": "reduce"}]})

    def screenshot(self):
        return self.driver.get_screenshot_as_png()

    def new_tab(self):
        self.driver.switch_to.new_window("tab")

    def window(self):
        return self.driver.current_window_handle

    def new_window(self):
        """Unlike a new tab, it leaves the others in sight."""
        self.driver.switch_to.new_window("window")
        self.resize(390, 844)
        return self.window()

    def to_window(self, window):
        self.driver.switch_to.window(window)

    def scan(self, world, selector):
        """What a camera would read from a QR code."""
        picture = world.folder / "code.png"
        wait_until(lambda: self.run(FIND, selector), f"{selector} to scan")
        picture.write_bytes(self.driver.find_element("css selector", selector).screenshot_as_png)
        return world.spawn(["zbarimg", "--quiet", "--raw", "--nodbus", picture]).next_line()

    def to_tab(self, index):
        self.driver.switch_to.window(self.driver.window_handles[index])

    def reset(self):
        """Returns its script errors and breaches of policy. Failed fetches are part of tests."""
        for _ in self.driver.window_handles[1:]:
            self.to_tab(-1)
            self.driver.close()
        self.to_tab(0)
        self.get("about:blank")
        self.resize(390, 844)
        return [entry for entry in self.driver.get_log("browser") if entry["source"] != "network"]

    def close(self):
        self.driver.quit()


class Firefox(Browser):
    """Debian has no geckodriver, so this speaks Marionette: WebDriver's commands over a socket."""

    def __init__(self, profile):
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in {
                "marionette.port": 0, "network.dns.localDomains": HOST, "network.proxy.type": 0,
                "dom.security.https_first": False, "ui.prefersReducedMotion": 1,
                "layout.frame_rate": 10, "browser.newtabpage.enabled": False,
                "browser.sessionstore.interval": 3600000,
                "browser.pagethumbnails.capturing_disabled": True,
                "places.history.enabled": False, "browser.cache.disk.enable": False,
                "services.settings.server": "data:,#remote-settings-dummy/v1",
                "fission.autostart": False, "dom.ipc.processPrelaunch.enabled": False}.items()))
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile,
             "--window-size", "500,800"],
            env={**os.environ, "HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"},
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            note = profile / "MarionetteActivePort"
            port = wait_until(lambda: note.exists() and note.read_text(), "Firefox", 4 * PATIENCE_S)
            self.stream = socket.create_connection(("127.0.0.1", int(port)),
                                                   4 * PATIENCE_S).makefile("rwb")
            self.read()
            self.ids = itertools.count(1)
            self.ask("NewSession", acceptInsecureCerts=True)
        except BaseException:
            self.close()
            raise

    def read(self):
        size = b""
        while (byte := self.stream.read(1)).isdigit():
            size += byte
        return json.loads(self.stream.read(int(size)))

    def ask(self, command, **fields):
        text = json.dumps([0, next(self.ids), f"WebDriver:{command}", fields]).encode()
        self.stream.write(b"%d:%s" % (len(text), text))
        self.stream.flush()
        _, _, error, result = self.read()
        assert not error, error
        return result and result.get("value")

    def get(self, url):
        self.ask("Navigate", url=url)

    def run(self, script, *arguments):
        return self.ask("ExecuteScript", script=script, args=arguments)

    def reload(self):
        self.ask("Refresh")

    def perform(self, actions):
        self.ask("PerformActions", actions=[actions])

    def screenshot(self):
        return base64.b64decode(self.ask("TakeScreenshot", full=False))

    def reset(self):
        self.get("about:blank")
        return []

    def close(self):
        self.process.terminate()
        self.process.wait()
