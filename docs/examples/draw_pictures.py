"""Redraw the manual's pictures, from the simulated district. The report's needs Chromium."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pandas_mastery as pm

IMAGES = Path(__file__).parents[1] / "images"

district = pm.datasets.simulated_district().mastery.read(by="classroom")
figure = district.plot.cuts("70%").figure
figure.suptitle("A simulated test of 20 items")
figure.set_size_inches(7, 4.4)
figure.savefig(IMAGES / "cuts.png", dpi=100)

browser = shutil.which("chromium") or shutil.which("google-chrome")
if browser is None:
    raise SystemExit("To photograph the report, put chromium or google-chrome on the PATH.")
with tempfile.TemporaryDirectory() as folder:
    page = Path(folder) / "report.html"
    district.report("70%", title="Fractions test, simulated district").to_html(page)
    flags = ["--headless", "--disable-gpu", "--hide-scrollbars", "--window-size=960,960"]
    flags += ["--no-first-run", "--disable-background-networking", "--disable-component-update"]
    flags += ["--disable-quic", "--disable-sync", f"--user-data-dir={folder}/profile"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # without which Chromium will not start as root
    command = [browser, *flags, f"--screenshot={IMAGES / 'report.png'}", page.as_uri()]
    subprocess.run(command, check=True, capture_output=True)
