"""Makes docs/report.png again: a real report of invented models, on the suite `logic`.

Each "model" answers with a share of the reference's tests, and is now and then cut off.
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ASSAY = Path(sys.executable).with_name("assay")
PICTURE = Path(__file__).parent.parent / "docs" / "report.png"
# The share of tests kept, the chance of being cut off, and its row of the model table.
MODELS = {
    "toy-owl-large": (1.0, 0.0, "5,15,owl,no,"),
    "toy-fox-70b": (0.8, 0.05, "0.6,0.8,fox,yes,70B"),
    "toy-owl-small": (0.6, 0.15, "1,3,owl,no,"),
    "toy-fox-8b": (0.5, 0.25, "0.05,0.1,fox,yes,8B"),
    "toy-newt-1b": (0.2, 0.45, "0,0,newt,yes,1B"),
}
COLUMNS = "model,usd_per_million_input,usd_per_million_output,family,open_weights,parameters"


def response(task: dict, model: str) -> dict:
    share, slips, _ = MODELS[model]
    head, *tests = re.split(r"(?m)^(?=def test_|func Test)", task["references"][0])
    code = head + "".join(tests[: max(1, round(share * len(tests)))])
    if random.Random(model + task["task_id"]).random() < slips:
        code = code[: code.rindex("(") + 1]
    return {"task_id": task["task_id"], "model": model, "response": f"```\n{code.strip()}\n```"}


def report(folder: Path) -> Path:
    exported = subprocess.check_output([ASSAY, "tasks", "export", "logic"], text=True)
    tasks = [task for task in map(json.loads, exported.splitlines()) if task["language"] != "java"]
    responses, run = folder / "responses.jsonl", folder / "demo"
    rows = (json.dumps(response(task, model)) for task in tasks for model in MODELS)
    responses.write_text("\n".join(rows))
    subprocess.check_call([ASSAY, "score", "logic", responses, "--out", run])
    table = [COLUMNS, *(f"{model},{row}" for model, (*_, row) in MODELS.items())]
    (run / "models.csv").write_text("\n".join(table))
    subprocess.check_call([ASSAY, "report", run])
    return run / "report.html"


if __name__ == "__main__":
    chromium = shutil.which("chromium") or sys.exit("This needs chromium on PATH.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        address = report(Path(folder)).as_uri()
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1100, "height": 800})
        page.goto(address)
        chart = page.locator("#cost").bounding_box()
        shown = {"x": 0, "y": 0, "width": 1100, "height": chart["y"] + chart["height"] + 14}
        page.screenshot(path=PICTURE, clip=shown, full_page=True)
