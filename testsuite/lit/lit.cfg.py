"""End-to-end tests: each file shows its source, its commands and what they must print."""

import os

import lit.formats

config.name = "loopcorr"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".f90", ".s", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "testsuite", "lit")

# LLVM's folder comes last: it supplies FileCheck, not and split-file, but must not shadow `clang`.
config.environment["PATH"] = os.pathsep.join(
    [config.build_dir, os.environ["PATH"], config.llvm_bin_dir]
)
config.substitutions += [
    ("%plugin", os.path.join(config.build_dir, "loopcorr.so")),
    ("%tools", os.path.join(config.build_dir, "testsuite")),
    ("%root", config.source_dir),
    ("%build", config.build_dir),
]
if config.has_plugin:
    config.available_features.add("plugin-built")
