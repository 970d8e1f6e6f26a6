"""Headless Chromium and Firefox, as they are installed, and what a reader does in them."""

import base64
import io
import os
import shutil
from pathlib import Path

from pypdf import PdfReader
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.ui import Select, WebDriverWait

AXE = Path(__file__).resolve().parents[2] / "page" / "node_modules" / "axe-core" / "axe.min.js"
OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


def program(*names):
    """Selenium would otherwise download one."""
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"put {' or '.join(names)} on PATH"
    return found


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = os.environ.get("CHROMIUM") or program("chromium", "google-chrome")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for argument in ("--headless", *OFFLINE, *["--no-sandbox"] * is_root):
        options.add_argument(argument)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.enable_bidi = True
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox(downloads):
    """In dark mode, so that the two browsers cover both."""
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.add_argument("--headless")
    options.set_preference("layout.css.prefers-color-scheme.content-override", 0)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.enable_bidi = True
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads, self.faults = driver, downloads, []
        driver.script.add_javascript_error_handler(self.faults.append)
        driver.script.add_console_message_handler(self.faults.append)

    def open(self, file, address="", width=1280):
        self.driver.get("about:blank")
        self.driver.browsing_context.set_viewport(
            self.driver.current_window_handle, {"width": width, "height": 800}
        )
        self.driver.get(file.as_uri() + address)

    def js(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def each(self, selector, expression):
        """The expression's value for each element `e` that matches."""
        return self.js(
            f"[...document.querySelectorAll(arguments[0])].map(e => {expression})", selector
        )

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector, text=""):
        """The first that has the text."""
        element = next(own for own in self.each(selector, "[e, e.textContent]") if text in own[1])[
            0
        ]
        self.js("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def choose(self, name, text):
        element = self.find(f"select[name={name}]")
        self.js("arguments[0].scrollIntoView({block: 'center'})", element)
        Select(element).select_by_visible_text(text)

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def until(self, condition):
        return WebDriverWait(self.driver, 20, 0.05).until(lambda _: condition())

    def is_in_view(self, selector):
        """Whether its first line is on the screen, and under nothing else."""
        return self.js(
            """(e => { const {left, top} = e.getClientRects()[0];
            return e.contains(document.elementFromPoint(left + 4, top + 6)) })
            (document.querySelector(arguments[0]))""",
            selector,
        )

    def downloaded(self, name):
        file = self.downloads / name
        self.until(lambda: [*self.downloads.iterdir()] == [file] and file.stat().st_size)
        content = file.read_bytes()
        file.unlink()
        return io.BytesIO(content)

    def printed(self):
        """The text of each sheet of A4, without white space."""
        options = PrintOptions()
        options.page_width, options.page_height, options.shrink_to_fit = 21.0, 29.7, False
        sheets = PdfReader(io.BytesIO(base64.b64decode(self.driver.print_page(options)))).pages
        return ["".join(sheet.extract_text().split()) for sheet in sheets]

    def accessibility_faults(self):
        self.driver.execute_script(AXE.read_text())
        found = self.driver.execute_async_script(
            """axe.run({resultTypes: ["violations"], preload: false})
            .then(found => arguments[0](JSON.parse(JSON.stringify(found.violations))))"""
        )
        return {fault["id"]: [each["html"][:200] for each in fault["nodes"][:3]] for fault in found}
