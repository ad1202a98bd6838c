import shutil

import pytest
from playwright.async_api import async_playwright


@pytest.fixture(scope="module")
async def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
async def visit(browser):
    """Opens a report. The test fails if the page logs anything, or asks for anything else."""
    context = await browser.new_context(offline=True)
    complaints = []
    context.on("console", lambda message: complaints.append(message.text))
    context.on("weberror", lambda error: complaints.append(error.error))

    async def open_page(path, link=""):
        page = await context.new_page()
        await page.goto(path.as_uri() + link)
        page.on("request", lambda request: complaints.append(request.url))
        return page

    yield open_page
    await context.close()
    assert not complaints
