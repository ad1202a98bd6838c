"""The page, as a browser shows it."""

import pytest
from playwright.async_api import expect

from assay.report.files import write_report
from assay.report.page import details
from assay_proto.v1 import result_pb2 as pb
from support.command import Workspace, answer
from support.stored_runs import BROKEN, HALF_COVERED, PERFECT, UNJUDGED, rejected, said, store_run

expect.set_options(timeout=30_000)

TABLE = """model,usd_per_million_input,usd_per_million_output,family,open_weights,parameters
owl-big,10,10,owl,no,400B
owl-small,1,1,owl,yes,8B
fox,0,0,fox,yes,70B
"""
# In Go, and in Python.
VERDICTS = {
    "owl-big": (PERFECT, PERFECT),
    "owl-small": (HALF_COVERED, PERFECT),
    "fox": (PERFECT, BROKEN),
    "newt": (BROKEN, BROKEN),
}
HOSTILE = "</script></text>\"'><img src=x onerror=alert(1)><script>alert(2)</script><img>{{7*7}}"


def page_of(folder, rows, table=None):
    store_run(folder, rows)
    if table:
        (folder / "models.csv").write_text(table)
    write_report(folder, folder)
    return folder / "report.html"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    rows = [
        said(model, f"{language}/{number}", verdict)
        for model, verdicts in VERDICTS.items()
        for language, verdict in zip(("go", "python"), verdicts, strict=True)
        for number in range(4)
    ]
    return page_of(tmp_path_factory.mktemp("run"), rows, TABLE)


async def listed(page):
    return await page.locator("#leaderboard .model:visible").all_inner_texts()


async def test_columns_sort_both_ways_with_the_unknown_last(visit, report):
    page = await visit(report)
    assert await listed(page) == ["owl-big", "owl-small", "fox", "newt"]
    cost = page.get_by_role("button", name="Cost of a million tokens")
    await cost.click()
    assert await listed(page) == ["fox", "owl-small", "owl-big", "newt"]
    await cost.press("Enter")
    assert await listed(page) == ["owl-big", "owl-small", "fox", "newt"]
    await page.get_by_role("button", name="Model").click()
    assert await listed(page) == ["fox", "newt", "owl-big", "owl-small"]


async def test_filters_combine(visit, report):
    page = await visit(report)
    await page.get_by_label("Best of each family").check()
    assert await listed(page) == ["owl-big", "fox", "newt"]
    await page.get_by_label("Open weights").check()
    assert await listed(page) == ["owl-small", "fox"]
    await page.get_by_label("Language").select_option("go")
    assert await listed(page) == ["fox", "owl-small"]
    await page.get_by_label("Size").select_option(label="Up to 8B")
    assert await listed(page) == ["owl-small"]
    await page.get_by_label("Size").select_option(label="Any size")
    await page.get_by_label("Search models").fill("FO")
    assert await listed(page) == ["fox"]
    await page.get_by_label("Failures").check()
    await expect(page.locator("td.failures:visible")).to_contain_text("4× compile error")  # noqa: RUF001


async def test_the_chart_keeps_free_models_and_names_those_it_leaves_out(visit, report):
    page = await visit(report)
    await expect(page.locator("#left-out .model")).to_have_text(["newt"])
    dots = page.locator(".chart:visible .mark-symbol path")

    async def middle_dot():
        boxes = [await dot.bounding_box() for dot in await dots.all()]
        free, cheap, dear = sorted(box["x"] for box in boxes)
        return (cheap - free) / (dear - free)

    assert await middle_dot() > 0.3
    await page.get_by_role("radio", name="Linear").check()
    assert await middle_dot() == pytest.approx(0.1, abs=0.01)
    await dots.filter(has_text="fox").click()
    await expect(page.locator("#details-title")).to_have_text("fox")


async def test_a_lead_is_real_only_over_those_that_a_test_tells_apart(visit, report):
    page = await visit(report)
    await expect(page.locator("h1")).to_have_text("owl-big scores highest")
    await expect(page.locator(".cards")).to_contain_text("For less, owl-small scores 85.7 at $1.00")
    await expect(page.locator("#lead")).to_contain_text(
        "Not shown It is significantly ahead of 1 model, but not of owl-small and 1 more."
    )


async def test_a_narrow_screen_needs_no_scrolling_sideways(visit, report):
    page = await visit(report)
    await page.set_viewport_size({"width": 360, "height": 700})
    assert await page.evaluate("document.documentElement.scrollWidth") == 360


async def test_a_response_opens_by_keyboard_with_what_was_measured(visit, tmp_path):
    workspace = Workspace(tmp_path)
    reference = "from sign import sign\n\ndef test_sign():\n    assert sign(-1) == -1\n"
    workspace.write("tasks.jsonl", [workspace.task | {"references": [reference]}])
    workspace.score([answer("assert sign(5) == 1", model="hasty")])
    write_report(tmp_path / "run", tmp_path)

    page = await visit(tmp_path / "report.html")
    await page.locator("#leaderboard .model").press("Enter")
    await page.get_by_role("link", name="sign").press("Enter")
    await expect(page.locator("#answer .k")).to_have_text(["def", "assert"])
    await expect(page.locator("#answer .line:has-text('import time') + .remark")).to_be_visible()
    await expect(page.locator("#source .line.uncovered")).to_have_text("return -1")
    await expect(page.locator("#source .line.partial")).to_have_text("if n < 0:")
    await expect(page.locator("#source .line.covered")).to_have_text("return 1")
    await expect(page.locator("#source .partial + .remark")).to_contain_text("surviving mutant")
    await expect(page.locator("#points")).to_contain_text("1 of 2 branches")
    await expect(page.locator("#edits")).to_contain_text("assert sign(-1) == -1")
    await page.keyboard.press("Escape")
    await expect(page).to_have_url((tmp_path / "report.html").as_uri())
    await expect(page.locator("#leaderboard .model")).to_be_focused()
    await page.go_back()
    await expect(page.locator("#tests")).to_be_visible()


async def test_a_link_opens_a_solution_with_its_growth_and_requirements(visit, tmp_path):
    verdict = pb.Result(
        status=pb.STATUS_PASSED,
        level=pb.LEVEL_CORRECT,
        complexity={"time": "BOUND_QUADRATIC"},
        efficiency={"size": 1000, "time": {"used": 0.25, "growth": "BOUND_NLOGN"}},
        requirements={"loops": False},
        unmet_requirements=[{"rule": "loops", "line": 1, "message": "a while loop"}],
    )
    store_run(tmp_path, [said("m", "go/1", BROKEN), said("m", "go/2", verdict)], solutions=True)
    write_report(tmp_path, tmp_path)
    page = await visit(tmp_path / "report.html", "#response-2")
    for text in ("go/2", "O(n²)", "250.0", "O(n log n)", "✗ loops", "a while loop"):
        await expect(page.locator("dialog")).to_contain_text(text)


async def test_model_text_stays_text(visit, tmp_path):
    verdict = rejected(HOSTILE)
    rows = [said(HOSTILE, f"go/{HOSTILE}", verdict, prose=f"\n{HOSTILE}\u202e\x1b")]
    quoted = '"' + HOSTILE.replace('"', '""') + '"'
    page = await visit(page_of(tmp_path, rows, f"{TABLE}{quoted},1,1,{quoted},yes,1B"))
    foreign = page.locator("img, script:not([type])")
    assert await listed(page) == [HOSTILE]
    await expect(page.locator(".chart:visible .names_marks")).to_have_text("script><img>{{7*7}}")
    await page.locator("h1 a").click()
    await expect(page.locator("#details-title")).to_have_text(HOSTILE)
    assert await foreign.count() == 0
    await page.locator(".responses a").click()
    await expect(page.locator(".remark")).to_contain_text(HOSTILE)
    assert (await page.locator("#raw pre").text_content()).startswith(f"\n{HOSTILE}\\u202e\\x1b")
    assert await foreign.count() == 0


async def test_markup_that_got_in_could_neither_run_nor_fetch(browser, report):
    page = await browser.new_page(offline=True)
    await page.goto(report.as_uri())
    refused = await page.evaluate("""() => new Promise((resolve) => {
        const seen = new Set();
        addEventListener("securitypolicyviolation", (event) => {
            if (seen.add(event.effectiveDirective).size == 2) resolve([...seen].sort());
        });
        setTimeout(resolve, 30000);
        document.body.innerHTML = '<img src="beside.png" onerror="document.title = 1">';
    })""")
    await page.close()
    assert refused == ["img-src", "script-src-attr"]


async def test_past_its_room_the_page_keeps_some_of_each_model(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(details, "ROOM_BYTES", 10)
    rows = [said(model, f"go/{number}", PERFECT) for model in "ab" for number in range(3)]
    page = await visit(page_of(tmp_path, rows), "#model-2")
    await expect(page.locator(".notes")).to_contain_text("4 responses cannot be opened here")
    await expect(page.locator(".responses a")).to_have_text(["go/0"])


async def test_a_run_without_scores_says_so(visit, tmp_path):
    page = await visit(page_of(tmp_path, [said("", "go/1", UNJUDGED)]))
    await expect(page.locator("h1")).to_have_text("No model has a score")
    assert await listed(page) == ["(unnamed)"]
