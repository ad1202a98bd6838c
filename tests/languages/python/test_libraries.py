import pytest

from assay_languages.errors import InputError, SetupError
from assay_languages.python.libraries import read_requirements
from support.judge import status

USES_SIX = "\nimport six\ndef test_it(): assert six.__version__ == '1.16.0'"


async def test_a_library_is_there_only_for_the_task_that_names_it(run):
    assert status(await run(USES_SIX, {"requirements.txt": "six==1.16.0\npytest==7.0"})) == "passed"
    assert "No module named 'six'" in (await run(USES_SIX)).reason


async def test_a_librarys_plugin_is_loaded(run):
    code = "\ndef test_it(mocker): assert mocker.Mock(return_value=1)() == sign(1)"
    assert status(await run(code, {"requirements.txt": "pytest-mock==3.14.0"})) == "passed"


async def test_a_library_without_a_wheel_is_not_built(run):
    with pytest.raises(SetupError, match=r"(?s)wheels that requirements\.txt names.*docopt"):
        await run("", {"requirements.txt": "docopt==0.6.2"})


def test_a_file_as_people_save_it_reads_like_a_clean_one():
    saved = "\ufeff# Libraries\r\n\r\nsix >= 1.16  # old\r\nattrs[tests]\r\nPyTest==8\r\n"
    assert read_requirements(saved.encode()) == ["attrs[tests]", "six>=1.16"]


@pytest.mark.parametrize(
    "line",
    [
        "-r other.txt",
        "-e .",
        "--no-binary :all:",
        "six==1.16.0 --hash=sha256:00",
        "./local",
        "local.whl",
        "local.tar.gz[extra]",
        "six @ file:///six.whl",
        "git+https://example.invalid/six",
    ],
)
def test_options_urls_and_paths_are_refused(line):
    with pytest.raises(InputError, match=r"requirements\.txt, line 2: .* are refused"):
        read_requirements(f"attrs\n{line}\n".encode())


def test_another_encoding_gets_a_message():
    with pytest.raises(InputError, match="not UTF-8"):
        read_requirements("six".encode("utf-16"))
