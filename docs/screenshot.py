"""Retakes docs/page.png with the default model. Needs the `dev` extra and Chromium."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

TEXT = """WEBVTT

00:01.000 --> 00:06.000
<v Ana>um how do your bees get through the winter in vermont

00:06.500 --> 00:13.000
<v Bo>they they form a tight ball shiver to stay warm and eat
about thirty kilos of honey before spring

00:13.000 --> 00:20.000
<v Bo>so i weigh each hive with a beewatch scale and uh
if one gets too light i feed it sugar
"""


def restore_and_select(page: Page) -> None:
    page.get_by_label("Your text").fill(TEXT)
    page.get_by_label("Clean up", exact=True).check()
    page.get_by_text("Glossary and more options").click()
    page.get_by_label("Glossary:").fill("BeeWatch")
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("status")).to_contain_text("doubtful", timeout=120_000)
    page.locator("#result span", has_text="30").click()


def main() -> None:
    command = [sys.executable, "-m", "virgule", "serve", "--port", "0"]
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            while "serving on" not in (line := server.stderr.readline()):
                if not line:
                    sys.exit("the server did not start: run `virgule serve` to see why")
            browser = playwright.chromium.launch(executable_path=chromium)
            page = browser.new_page(viewport={"width": 1100, "height": 640})
            page.goto(line.split()[-1])
            restore_and_select(page)
            page.screenshot(path=Path(__file__).with_name("page.png"), full_page=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
