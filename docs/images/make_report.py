"""Take the README's screenshot from a real run on the project's example.

python docs/images/make_report.py      (needs Chromium on PATH, and playwright)
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
LEARN = [
    "learn",
    "examples/new-instruments.csv",
    "--extend",
    "ontologies/instruments.ttl",
    "--effort",
    "fast",
]

with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
    report = Path(folder, "report.html")
    outputs = ["-o", str(report.with_name("grown.ttl")), "--report", str(report)]
    subprocess.run([sys.executable, "-m", "ontokit", *LEARN, *outputs], check=True, cwd=HERE.parent.parent)
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1400, "height": 800}, device_scale_factor=1.5)
    page.goto(report.as_uri())
    # Part-way through a review: the surest answers accepted, a less obvious one open.
    page.select_option("#order", "confident")
    page.keyboard.type("aaaa")
    page.click("#queue .row:has-text('flugelhorn')")
    page.mouse.move(0, 0)
    page.wait_for_selector("#detail h2:has-text('flugelhorn')")
    page.screenshot(path=HERE / "report.png")
