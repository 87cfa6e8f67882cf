"""Picture a profile or a run for the README: ``python docs/screenshot.py RUN [PICTURE]``."""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import causeprobe

PICTURE = Path(__file__).with_name("report.png")
WIDTH = 1160
SCALE = 1.5
LIMIT = 250_000


def main(run: str, picture: str | Path = PICTURE) -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        report = causeprobe.write_report(run, Path(scratch, "report.html"))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800}, device_scale_factor=SCALE)
        page.goto(report.path.as_uri())
        # It ends under a profile's abilities or a run's twins, or else above the first table.
        if (curves := page.locator(".abilities, .twins .curves")).count():
            box = curves.first.bounding_box()
            end = box["y"] + box["height"] + 10
        else:
            end = page.locator("table:visible").first.bounding_box()["y"]
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": end}
        shot = Image.open(io.BytesIO(page.screenshot(full_page=True, clip=clip)))
    shot.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(picture, optimize=True)
    size = Path(picture).stat().st_size
    print(f"{picture}: {size / 1000:.0f} kB")
    if size > LIMIT:
        sys.exit(f"That passes {LIMIT // 1000} kB; lower SCALE or picture a run with fewer models.")


if __name__ == "__main__":
    main(*sys.argv[1:])
