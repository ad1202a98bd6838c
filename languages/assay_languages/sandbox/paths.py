"""The parts of the machine that every confined process may use."""

import os
import sys
import sysconfig
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent

# Programs and libraries only: /usr/src, /usr/local and most of /etc can hold a user's own files.
SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec"),
    *("/usr/share/zoneinfo", "/etc/alternatives", "/etc/ld.so.cache"),
    *("/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage"),
)
# Only in the outer ring, which puts our own file there: the machine's names its neighbours.
HOSTS, OWN_HOSTS = "/etc/hosts", PACKAGE / "sandbox" / "hosts"
PROC = ("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat")
DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")

# The interpreter outside any virtual environment, and what it needs in order to run.
PYTHON = Path(os.path.realpath(getattr(sys, "_base_executable", sys.executable)))
PYTHON_FILES = (PYTHON, Path(sys.base_prefix, "lib"), Path(sysconfig.get_path("stdlib")))
