"""Takes the screenshots of the app on the sample field: python docs/screenshots.py"""

import asyncio
import os
import re
from pathlib import Path

import wells
from wells.tui.app import WellsApp

# A name, and the keys that lead to it from the one before.
TOUR = {
    "wells": ["down", "down"],
    "well": ["3", "down", "enter"],
    "decline": ["escape", "ctrl+p", *"TG-001", "enter", "d", "tab", "down"],
    "types": ["z", "2"],
    "outlook": ["4"],
}


async def tour(db: Path, folder: Path) -> None:
    app = WellsApp(db)
    async with app.run_test(size=(140, 34)) as pilot:
        for name, keys in TOUR.items():
            for key in keys:
                await pilot.pause(1)
                await pilot.press(key)
            await pilot.pause(4)
            picture = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(simplify=True), flags=re.S)
            (folder / f"{name}.svg").write_text(picture, "utf-8")


if __name__ == "__main__":
    os.environ["TERM"] = "xterm-256color"
    asyncio.run(tour(wells.demo().db, Path(__file__).parent / "images"))
