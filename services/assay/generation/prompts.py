"""The messages that ask for a task's answer."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from jinja2 import (
    BaseLoader,
    FileSystemLoader,
    PackageLoader,
    StrictUndefined,
    TemplateSyntaxError,
)
from jinja2.sandbox import ImmutableSandboxedEnvironment

from assay.building.draft import bounds_in_words, declaration
from assay.inputs.folders import ORIGINALS_FOLDER
from assay.inputs.tasks import KIND_NAMES, KINDS
from assay.text_files import not_utf8, text_in
from assay.variants.givens import Givens, givens_of
from assay.variants.wording import Wording
from assay_languages.cache import digest
from assay_languages.errors import InputError
from assay_languages.language import Language
from assay_languages.registry import LANGUAGES, language_named
from assay_languages.tasks import asks_for_tests
from assay_proto.v1.task_pb2 import TASK_KIND_MIGRATE, TASK_KIND_TRANSPILE, Task

_SUFFIX = ".j2"
# Also those that are meant as one: Notepad adds .txt.
_TEMPLATE_ENDING = re.compile(r"\.(j2|jinja2?)(\.txt)?$", re.IGNORECASE)
_SYSTEM = "system"
_BACKTICKS = re.compile("`+")
_DIGEST_LENGTH = 16


class Prompt(NamedTuple):
    messages: list[dict[str, str]]
    digest: str
    size: int
    """In bytes."""


class Prompts:
    """Assay's own templates, under those of `folder`."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._names = _template_names(folder) if folder else set()
        self._own = _environment(PackageLoader("assay.generation"))
        self._users = _environment(FileSystemLoader(folder or [], encoding="utf-8-sig"))

    def for_tasks(self, tasks: Iterable[Task]) -> dict[str, Prompt]:
        prompts: dict[str, Prompt] = {}
        for task in tasks:
            if task.task_id in prompts:
                raise InputError(f"two tasks have the id {task.task_id!r}")
            messages = self._messages(task)
            short_digest = digest(json.dumps(messages))[:_DIGEST_LENGTH]
            size = sum(len(message["content"].encode()) for message in messages)
            prompts[task.task_id] = Prompt(messages, short_digest, size)
        return prompts

    def _messages(self, task: Task) -> list[dict[str, str]]:
        facts = _facts(task)
        default = self._default(facts)
        system, user = (
            self._override(stem, {**facts, "default": default}) for stem in (_SYSTEM, facts["kind"])
        )
        if user == "":
            raise InputError(
                f"{self._folder}: the template for {facts['kind']} gives no text for the task "
                f"{task.task_id}"
            )
        if not (user := user or default):
            raise InputError(
                f"there is nothing to ask for the task {task.task_id}; give it a prompt"
            )
        roles = ("system", system), ("user", user)
        return [{"role": role, "content": content} for role, content in roles if content]

    def _default(self, facts: Mapping[str, Any]) -> str:
        prompt: str = facts["prompt"]
        is_code = facts["prompt_is_code"] and facts["kind"] == "write-code"
        if prompt.strip() and not is_code and _says_it_all(facts):
            return prompt
        if facts["kind"] == "transpile":
            has_subject = prompt.strip() or facts["originals"]
        else:
            has_subject = prompt.strip() or facts["source"]
        template = self._own.get_template(facts["kind"] + _SUFFIX)
        return template.render(facts).strip() if has_subject else ""

    def _override(self, stem: str, facts: Mapping[str, Any]) -> str | None:
        names = f"{stem}.{facts['language']}{_SUFFIX}", stem + _SUFFIX
        if not self._folder or not (name := next((n for n in names if n in self._names), None)):
            return None
        try:
            return self._users.get_template(name).render(facts).strip()
        except TemplateSyntaxError as error:
            raise InputError(f"{error.filename}, line {error.lineno}: {error.message}") from None
        except UnicodeDecodeError as error:
            raise not_utf8(
                f"{self._folder / name}, or a template that it includes", error
            ) from None
        # A template is a user's program, and can fail in any way.
        except Exception as error:
            place = f"{self._folder / name}, for the task {facts['task_id']}"
            raise InputError(f"{place}: {type(error).__name__}: {error}") from None


def _template_names(folder: Path) -> set[str]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder of templates")
    stems = [*KINDS, _SYSTEM]
    endings = [_SUFFIX, *(f".{language}{_SUFFIX}" for language in LANGUAGES)]
    known = {stem + ending for stem in stems for ending in endings}
    names = {path.name for path in folder.glob("[!_.]*") if _TEMPLATE_ENDING.search(path.name)}
    if names - known or not names:
        found = f"{min(names - known)} would never be used" if names else "it has no template"
        raise InputError(
            f"{folder}: {found}; a name is NAME{_SUFFIX} or NAME.LANGUAGE{_SUFFIX}, "
            f"where NAME is one of {', '.join(stems)}"
        )
    return names


def _environment(loader: BaseLoader) -> ImmutableSandboxedEnvironment:
    environment = ImmutableSandboxedEnvironment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, auto_reload=False
    )
    environment.filters["fenced"] = _fenced
    return environment


def _fenced(code: str, tag: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(code))])
    return f"{fence}{tag}\n{code.lstrip(chr(10)).rstrip()}\n{fence}"


def _facts(task: Task) -> dict[str, Any]:
    """All that a template can see. No reference, case or hidden test is among it."""
    language = language_named(task.language)
    givens, wording = givens_of(task, language), Wording.beside(language.GRAMMAR.queries)
    source = text_in(task, task.source_path)
    is_answer = not asks_for_tests(task) and source.strip() in map(str.strip, task.references)
    return {
        "task_id": task.task_id,
        "kind": KIND_NAMES[task.kind],
        "language": language.NAME,
        "prompt": task.prompt,
        "prompt_is_code": givens.prompt_is_code,
        "source_path": task.source_path,
        "source": "" if is_answer else source,
        "test_path": task.test_path,
        "tests": text_in(task, task.test_path) if task.kind == TASK_KIND_MIGRATE else "",
        "test_rule": wording.tests,
        "originals": _originals(task, language) if task.kind == TASK_KIND_TRANSPILE else {},
        "entry_point": "" if task.free_name else task.entry_point,
        "signature": _signature(task, language),
        "reads_stdin": task.HasField("streams"),
        "requirements": "" if task.prompt.strip() else _requirements(task, givens, wording),
    }


def _originals(task: Task, language: Language) -> dict[str, str]:
    foreign = {other.SUFFIX for other in LANGUAGES.values()} - {language.SUFFIX}
    paths = [path for path in task.files if path.startswith(ORIGINALS_FOLDER)] or [
        path for path in task.files if PurePosixPath(path).suffix in foreign
    ]
    return {path: text_in(task, path) for path in sorted(paths)}


def _signature(task: Task, language: Language) -> str:
    """The checks call the function by it, so a model cannot do without."""
    if task.entry_point and task.references and not task.free_name:
        with suppress(InputError):
            return declaration(language, task.references[0], task.entry_point.split(".")[-1])[1]
    return ""


def _requirements(task: Task, givens: Givens, wording: Wording) -> str:
    demand = task.requirements
    return " ".join([*wording.sentences(demand, "", givens.functions), *bounds_in_words(demand)])


def _says_it_all(facts: Mapping[str, Any]) -> bool:
    """Whether the task's own prompt shows the code that it is about, or else what to write."""
    prompt: str = facts["prompt"]
    subjects = [facts["source"], facts["tests"], *facts["originals"].values()]
    if subjects := ["".join(subject.split()) for subject in subjects if subject.strip()]:
        shown = "".join(prompt.split())
        is_quoted = prompt.count("```") > 1 and facts["kind"] != "write-code"
        return is_quoted or all(subject in shown for subject in subjects)
    *owners, name = facts["entry_point"].split(".")
    # A name such as "sum" may be in a prompt by chance.
    if facts["signature"] and not re.search(rf"\b{re.escape(name)} ?\(", prompt):
        return False
    needed = {word.lower() for word in (facts["language"], *owners, name) if word}
    return needed <= set(re.findall(r"\w+", prompt.lower()))
