import asyncio
import dataclasses
import os
import secrets

import psutil
import pytest

from assay_languages.errors import WorkerError
from assay_languages.limits import with_defaults
from assay_languages.pool import Pool
from assay_languages.sandbox import paths
from assay_languages.sandbox.guards import try_guards
from assay_languages.sandbox.sandbox import Command, Sandbox
from assay_languages.sandbox.site import open_site
from support.confined import processes_mentioning, python, run_python


async def test_every_guard_holds(ringed_site):
    held = await try_guards(ringed_site)
    assert held == dict.fromkeys(held, True)


async def test_every_guard_is_open_without_the_sandbox(site):
    held = await try_guards(dataclasses.replace(site, confined=False, bubblewrap=None))
    assert held == dict.fromkeys(held, False)


async def test_it_has_no_capabilities_and_only_its_own_descriptors(sandbox):
    program = """
        print([line.split()[1] for line in open('/proc/self/status') if 'CapEff' in line])
        print([n for n in range(100) if os.path.lexists(f'/proc/self/fd/{n}')])
    """
    printed = (await run_python(sandbox, program)).stdout
    assert printed == b"['0000000000000000']\n[0, 1, 2, 3, 4, 5]\n"


async def test_a_daemon_holding_stdout_does_not_outlive_it(sandbox):
    word = secrets.token_hex()
    program = f"os.fork() or (os.setsid(), os.fork() or time.sleep(60))  # {word}"
    assert (await run_python(sandbox, program)).ending.limit is None
    assert processes_mentioning(word) == []


async def test_files_can_be_touched_and_copied(sandbox):
    program = """
        import pathlib, shutil
        pathlib.Path('a').touch(); shutil.copy2('a', 'b')
        print(os.system('touch c'), sorted(os.listdir()))
    """
    assert (await run_python(sandbox, program)).stdout == b"0 ['a', 'b', 'c']\n"


async def test_only_an_ordinary_user_in_namespaces_can_change_a_mode(sandbox, ringed_site):
    program = "open('a', 'w'); os.chmod('a', 0o123); print(os.stat('a').st_mode & 0o777 == 0o123)"
    may = bool(ringed_site.bubblewrap) and os.geteuid() != 0
    assert (await run_python(sandbox, program)).stdout.decode() == f"{may}\n"


async def test_it_cannot_signal_its_warden(sandbox):
    done = await run_python(sandbox, "os.kill(os.getppid(), 9)")
    assert b"PermissionError" in done.stderr
    assert sandbox.alive


async def test_it_cannot_read_a_neighbours_folder(sandbox, ringed_site):
    neighbour = await Sandbox(ringed_site).open()
    neighbour.reset({"answer": b"secret"})
    done = await run_python(sandbox, f"print(open('{neighbour.folder}/answer').read())")
    await neighbour.close()
    assert done.stdout == b""
    assert b"Errno" in done.stderr


async def test_nothing_is_left_for_the_next_sample(sandbox):
    word = secrets.token_hex()
    places = f"[f'{{top}}/{word}' for top in ('.', os.environ['HOME'], '/tmp', '/dev/shm')]"
    leave = f"""
        for path in {places}:
            try: os.mkdir(path); print('left')
            except OSError: pass
    """
    assert b"left" in (await run_python(sandbox, leave)).stdout
    sandbox.reset()
    assert (
        await run_python(sandbox, f"print(any(map(os.path.exists, {places})))")
    ).stdout == b"False\n"


async def test_a_port_that_one_sample_used_is_free_for_the_next(site):
    if not site.bubblewrap:
        pytest.skip("this machine denies namespaces")
    program = """
        import socket
        server = socket.socket(); server.bind(('127.0.0.1', 8080)); server.listen()
        client = socket.create_connection(('127.0.0.1', 8080))
        server.accept()[0].close()
        print(client.recv(1))
    """
    pool = Pool(1, lambda: Sandbox(site).open())
    printed = []
    for each in (program, program, "pass"):
        async with pool.take() as sandbox:
            printed.append((await run_python(sandbox, each)).stdout)
    is_kept = sandbox.alive
    await pool.close()
    assert printed == [b"b''\n", b"b''\n", b""]
    assert is_kept


async def test_clearing_up_follows_no_link_and_survives_awkward_folders(sandbox, tmp_path):
    canary = tmp_path / "canary"
    canary.write_text("whole")
    canary.chmod(0o400)
    program = f"""
        os.symlink('{canary}', 'answer'); os.symlink('{tmp_path}', 'sub'); os.mkfifo('pipe')
        os.mkdir('locked', 0)
        for _ in range(1500):
            os.mkdir('deep'); os.chdir('deep')
        os.symlink('{canary}', 'link')
    """
    assert (await run_python(sandbox, program)).ending.returncode == 0
    sandbox.reset({"answer": b"new", "sub/canary": b"new"})
    assert sorted(path.name for path in sandbox.folder.iterdir()) == ["answer", "sub"]
    assert (canary.read_text(), canary.stat().st_mode & 0o777) == ("whole", 0o400)


async def test_a_program_that_cannot_start_is_a_worker_error(sandbox):
    with pytest.raises(WorkerError, match="cannot run /missing"):
        await sandbox.run(Command(["/missing"]), with_defaults())


async def test_a_dead_warden_is_an_error_and_is_replaced(ringed_site):
    word = secrets.token_hex()
    pool = Pool(1, lambda: Sandbox(ringed_site).open())
    async with pool.take() as first:
        program = f"os.fork() and os.write(3, b'up\\n'); time.sleep(60)  # {word}"
        process = await first.start(python(program), with_defaults())
        await process.next_report()
        samples = processes_mentioning(word)
        next(each.parent() for each in samples if each.parent() not in samples).kill()
        with pytest.raises(WorkerError, match="died"):
            await process.wait()
    async with pool.take() as second:
        assert (await run_python(second, "print(1)")).stdout == b"1\n"
    await pool.close()
    await asyncio.to_thread(psutil.wait_procs, samples, 10)
    assert processes_mentioning(word) == []


async def test_scratch_left_by_a_dead_analyzer_is_cleared_and_a_live_ones_is_kept(site):
    abandoned = site.scratch.with_name(f"abandoned-{secrets.token_hex()}")
    abandoned.mkdir()
    async with open_site(1) as other:
        assert not abandoned.exists()
        assert site.builds.exists()
    assert not other.scratch.exists()


async def test_only_a_private_file_of_hosts_can_be_read(sandbox, ringed_site):
    code = "import socket; print(socket.gethostbyname('localhost'), open('/etc/hosts').read())"
    expected = f"127.0.0.1 {paths.OWN_HOSTS.read_text()}\n" if ringed_site.bubblewrap else ""
    assert (await run_python(sandbox, code)).stdout.decode() == expected


async def test_its_user_has_a_name(sandbox):
    code = "import getpass; print(getpass.getuser())"
    assert (await run_python(sandbox, code)).stdout == b"assay\n"
