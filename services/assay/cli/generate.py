"""The flags of `assay generate`, most of which `assay run` shares."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from assay.cli.engine_flags import Runtime, RuntimeFlag
from assay.cli.flag_groups import with_flag_groups
from assay.cli.tasks import Suite
from assay.cli.terminal import EXIT_FELL_SHORT

if TYPE_CHECKING:
    from assay.generation import Settings


@dataclass(frozen=True)
class AskingFlags:
    model: Annotated[
        list[str], Option(metavar="NAME", help="As the endpoint names it. May be repeated.")
    ]
    base_url: Annotated[
        str, Option(metavar="URL", help="An OpenAI-compatible endpoint; most end in /v1.")
    ]
    key_variable: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The environment variable that holds the key.  [default: OPENROUTER_API_KEY for "
            "OpenRouter, OPENAI_API_KEY for OpenAI, else no key]",
        ),
    ] = None
    runs: Annotated[int, Option(metavar="N", help="Responses of each model to each task.")] = 1
    temperature: Annotated[
        float | None, Option(metavar="T", help="For sampling.  [default: the provider's]")
    ] = None
    also_t0: Annotated[
        bool, Option("--also-t0", help="Also ask each model at temperature 0, as MODEL@t0.")
    ] = False
    max_tokens: Annotated[
        int | None, Option(metavar="N", help="For a reply.  [default: the provider's]")
    ] = None
    parameter: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="A further field of each request. May be repeated."),
    ] = None
    prompts: Annotated[
        Path | None, Option(metavar="FOLDER", help="Jinja2 templates that replace Assay's.")
    ] = None
    model_table: Annotated[Path | None, Option(metavar="FILE", help="Prices, as CSV or TOML.")] = (
        None
    )
    max_cost: Annotated[
        float | None,
        Option(metavar="USD", help="The most that the responses may cost, over all commands."),
    ] = None
    concurrency: Annotated[int, Option(metavar="N", max=1000, help="Requests at once.")] = 4
    request_seconds: Annotated[float, Option(metavar="S", help="Time for each attempt.")] = 300
    attempts: Annotated[int, Option(metavar="N", help="The most for one response.")] = 4
    no_check: Annotated[
        bool, Option("--no-check", help="Do not try the toolchains and tasks first.")
    ] = False

    def settings(self) -> "Settings":
        from assay.cli.generating import parameters_of
        from assay.generation import Settings

        return Settings(
            models=tuple(name.strip() for listed in self.model for name in listed.split(",")),
            base_url=self.base_url,
            key_variable=self.key_variable,
            runs=self.runs,
            temperature=self.temperature,
            also_t0=self.also_t0,
            max_tokens=self.max_tokens,
            parameters=parameters_of(self.parameter or []),
            prompts=self.prompts,
            model_table=self.model_table,
            concurrency=self.concurrency,
            request_seconds=self.request_seconds,
            attempts=self.attempts,
            max_cost=self.max_cost,
        )


@with_flag_groups
def generate(
    tasks: Suite,
    out: Annotated[Path, Option(metavar="FILE", help="The responses, new or to be resumed.")],
    asking: AskingFlags,
    runtime: RuntimeFlag = Runtime.LOCAL,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Try the tasks unconfined, with all your rights.")
    ] = False,
) -> None:
    """Ask models for responses, and write them for `assay score`.

    The same command resumes, and tries provider errors again. It exits 1 if there are any.
    """
    from assay.cli.generating import generate_and_tell

    settings, check = asking.settings(), not asking.no_check
    if generate_and_tell(
        tasks, settings, out, check=check, sandbox=not no_sandbox, runtime=runtime
    ):
        raise typer.Exit(EXIT_FELL_SHORT)
