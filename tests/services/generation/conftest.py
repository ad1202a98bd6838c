import json
from contextlib import aclosing, closing

import pytest

from assay.generation import Generation, Settings, faults
from support.endpoint import Endpoint
from support.tasks import make_task


class Bench:
    """A server, a responses file, and a way to fill the one from the other."""

    def __init__(self, server, folder):
        self.server = server
        self.path = folder / "responses.jsonl"
        self.told = []
        self.prices = folder / "prices.csv"
        # A dollar for 1,000 tokens of output.
        self.prices.write_text("model,usd_per_million_input,usd_per_million_output\nm,0,1000\n")

    async def generate(self, tasks=1, source="x = 1\n", **settings):
        tasks = [make_task("python", {f"t{number}.py": source}) for number in range(tasks)]
        settings = Settings(**{"models": ("m",), "base_url": self.server.url, **settings})
        with closing(Generation(tasks, settings, self.path, self.told.append)) as generation:
            async with aclosing(generation.responses()) as responses:
                return [response async for response in responses]

    def rows(self):
        return [json.loads(line) for line in self.path.read_text().splitlines()]


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setattr(faults, "_FIRST_PAUSE_SECONDS", 0.001)
    with Endpoint() as server:
        yield Bench(server, tmp_path)
