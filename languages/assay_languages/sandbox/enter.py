"""Runs a module of this package as a script, without putting Assay's site-packages on the path."""

import importlib.machinery
import importlib.util
import os
import runpy
import sys

if __name__ == "__main__":
    spec = importlib.machinery.ModuleSpec("assay_languages", None, is_package=True)
    spec.submodule_search_locations = [os.path.dirname(os.path.dirname(__file__))]
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__")
