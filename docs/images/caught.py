"""Draws caught.png from a real report. It needs selenium, and Chromium and chromedriver on PATH."""

import shutil
from pathlib import Path
from urllib.parse import quote

from selenium import webdriver

import factwash_spacy as factwash

SOURCE = "Dana says the outage was probably caused by DNS."
MEMORY = "The outage was caused by DNS."
STYLE = "<style>.factwash { width: 940px } details { display: none }</style>"

options = webdriver.ChromeOptions()
options.binary_location = shutil.which("chromium") or ""
for argument in ("--headless", "--no-sandbox", "--force-device-scale-factor=2", "--window-size=1000,700"):
    options.add_argument(argument)
options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
    browser.execute_cdp_cmd("Emulation.setDefaultBackgroundColorOverride", {"color": dict.fromkeys("rgba", 0)})
    page = "<!DOCTYPE html>" + STYLE + factwash.check(SOURCE, MEMORY, mode="rules").render()
    browser.get("data:text/html;charset=utf-8," + quote(page))
    browser.find_element("class name", "fw-card").screenshot(str(Path(__file__).with_suffix(".png")))
