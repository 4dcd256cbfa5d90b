"""Stock Firefox and WebKitGTK, driven over WebDriver.

Playwright drives only a WebKit of its own, and asks a stock Firefox for `emulation.setMediaFeaturesOverride`,
which Firefox 157 does not have yet.
"""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import urljoin

from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys, WebKitGTK, WebKitGTKService
from selenium.webdriver.common.by import By

from tests.browser.room_page import RoomPage
from tests.support.services import eventually, program

SELECT_IN_A_FIELD = """(value) => {
    const field = document.body.appendChild(Object.assign(document.createElement("textarea"), { value }));
    field.focus({ preventScroll: true });
    field.select();
}"""


def firefox():
    options = FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or program("firefox")
    options.add_argument("--headless")
    options.enable_bidi = True
    options.set_preference("network.dns.disabled", True)  # so that it calls nobody but our servers
    driver = Firefox(options, FirefoxService(program("geckodriver")))
    driver.command_executor.client_config.websocket_interval = 0.005  # how often it looks for an answer
    return driver


@contextmanager
def webkit():
    """It has no headless mode, so it gets a virtual screen."""
    webdriver, xvfb = program("WebKitWebDriver"), program("Xvfb")
    with ExitStack() as stack:
        command = [xvfb, "-displayfd", "1", "-screen", "0", "1280x900x24"]
        screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(screen.terminate)
        environment = {
            **os.environ,
            "DISPLAY": f":{screen.stdout.readline().strip()}",
            "GDK_BACKEND": "x11",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # there is no GPU
            "LC_ALL": "C",  # under C.UTF-8 it gives its language as "C", and uPlot then fails to load
        }
        service = WebKitGTKService(webdriver, env=environment)
        yield stack.enter_context(WebKitGTK(service=service))


class Mouse:
    def __init__(self, driver):
        self.driver = driver

    @contextmanager
    def pointer(self):
        chain = ActionChains(self.driver, duration=0)
        yield chain.w3c_actions.pointer_action
        chain.perform()

    def move(self, x, y):
        with self.pointer() as pointer:
            pointer.move_to_location(x, y)

    def down(self):
        with self.pointer() as pointer:
            pointer.pointer_down()

    def up(self):
        with self.pointer() as pointer:
            pointer.pointer_up()

    def click(self, x, y):
        with self.pointer() as pointer:
            pointer.move_to_location(x, y).click()


class Keyboard:
    def __init__(self, driver):
        self.driver = driver

    def press(self, combination):
        keys = [getattr(Keys, key.upper()) if len(key) > 1 else key for key in combination.split("+")]
        chain = ActionChains(self.driver)
        for key in keys:
            chain.key_down(key)
        for key in reversed(keys):
            chain.key_up(key)
        chain.perform()


class DriverPage:
    """As much of Playwright's Page as RoomPage needs to draw, press keys and read the board."""

    def __init__(self, driver, base_url):
        self.driver, self.base_url = driver, base_url
        self.mouse, self.keyboard = Mouse(driver), Keyboard(driver)
        driver.set_window_size(1280, 900)
        driver.implicitly_wait(30)

    @property
    def url(self):
        return self.driver.current_url

    def goto(self, address):
        self.driver.get(urljoin(self.base_url, address))
        eventually(lambda: self.evaluate("document.readyState") == "complete")  # WebKit answers before modules run

    def evaluate(self, source, argument=None):
        function = f"""async () => {{
            const value = ({source});
            return JSON.stringify(await (typeof value === "function" ? value({json.dumps(argument)}) : value) ?? null);
        }}"""
        if isinstance(self.driver, Firefox):  # where a classic script cannot import the page's own modules
            return json.loads(self.driver.script.execute(function)["value"])
        return json.loads(self.driver.execute_script(f"return ({function})()"))

    @contextmanager
    def behind_another_tab(self):
        ours = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        try:
            yield
        finally:
            self.driver.close()
            self.driver.switch_to.window(ours)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, button):
        self.driver.find_element(By.XPATH, f'//button[normalize-space()="{button}" or @aria-label="{button}"]').click()

    def reads(self, selector, text):
        eventually(lambda: self.evaluate("selector => document.querySelector(selector)?.textContent", selector) == text)


class DriverRoom(RoomPage):
    def ready(self):
        eventually(lambda: "/r/" in self.url)  # a search for an element does not outlast a navigation
        self.page.find(".connection[data-status=live]")
        self.until("replica.scene.value !== null")
        return self

    @property
    def population(self):
        return int(self.page.find("#population").text.replace(",", ""))

    def button(self, action):
        return self.page.find(f"[data-action={action}]")

    def paste(self, text):
        """By way of the real clipboard, since browsers differ in where they let a paste land."""
        self.page.evaluate(SELECT_IN_A_FIELD, text)
        self.press("Control+c")
        self.evaluate("document.activeElement.remove(), view.canvas.focus()")
        self.press("Control+v")
