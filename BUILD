# Dependencies point one way: the families -> training -> evaluation -> data -> api.
# Nothing in movetag/ depends on a family, and neither family on the other.

load("@rules_python//python:defs.bzl", "py_binary", "py_library", "py_test")

_EXPORTER = [
    "movetag/serving/export.py",
    "movetag/serving/graph.py",
    "movetag/serving/warmup.py",
]

# Labelling: the user's files, an export, and the results.
py_library(
    name = "api",
    srcs = [
        "movetag/__init__.py",
        "movetag/console.py",
        "movetag/errors.py",
        "movetag/files.py",
        "movetag/labelling.py",
        "movetag/records.py",
        "movetag/tagger.py",
    ] + glob(
        ["movetag/%s/*.py" % name for name in ("readers", "serving", "text", "writers")],
        exclude = _EXPORTER,
    ),
    data = glob([
        "movetag/bundled/**",
        "movetag/writers/*.html",
    ]),
)

py_library(
    name = "data",
    srcs = glob(["movetag/data/*.py"]),
    deps = [":api"],
)

py_library(
    name = "evaluation",
    srcs = [
        "movetag/evaluation.py",
        "movetag/metrics.py",
        "movetag/reports.py",
    ],
    deps = [":data"],
)

py_library(
    name = "commands",
    srcs = ["movetag/cli.py"] + glob(["movetag/commands/*.py"]),
    deps = [":evaluation"],
)

py_library(
    name = "training",
    srcs = [
        "movetag/bert.py",
        "movetag/decoding.py",
        "movetag/pipeline.py",
        "movetag/pooling.py",
    ] + _EXPORTER + glob(["movetag/training/*.py"]),
    data = glob(["configs/*.py"]),
    deps = [":evaluation"],
)

py_binary(
    name = "cli",
    srcs = ["movetag/__main__.py"],
    main = "movetag/__main__.py",
    deps = [":commands"],
)

[py_library(
    name = family,
    srcs = glob([family + "_tf/*.py"]),
    deps = [":training"],
) for family in ("bigru", "msm")]

[py_binary(
    name = "%s_%s" % (family, binary),
    srcs = ["%s_tf/%s.py" % (family, binary)],
    main = "%s_tf/%s.py" % (family, binary),
    deps = [":" + family],
) for family in ("bigru", "msm") for binary in ("train", "export")]

py_library(
    name = "test_support",
    testonly = True,
    srcs = ["movetag/__main__.py"] + glob(
        [
            "benchmarks/*.py",
            "tests/**/*.py",
        ],
        exclude = ["tests/**/test_*.py"],
    ),
    data = [
        "LICENSE",
        "README.md",
        "pyproject.toml",
    ] + glob(
        [
            "deploy/**",
            "docs/**",
            "examples/**",
            "tests/**",
        ],
        exclude = [
            "**/*.py",
            "**/*.pyc",
        ],
    ),
    deps = [
        ":bigru",
        ":commands",
        ":msm",
    ],
)

# One target for each folder of tests, so that its files share the tiny runs that they train.
[py_test(
    name = name + "_test",
    size = "large",
    timeout = "eternal",
    srcs = ["tests/bazel_main.py"] + glob([pattern]),
    args = glob([pattern]),
    main = "tests/bazel_main.py",
    deps = [":test_support"],
) for name, pattern in [("top", "tests/test_*.py")] + [
    (folder, "tests/%s/test_*.py" % folder)
    for folder in ("bigru_tf", "commands", "data", "msm_tf", "readers", "serving", "text", "training", "writers")
]]
