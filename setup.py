"""What pyproject.toml cannot say: the C kernel, and packages found under several folders."""

from pathlib import Path

from setuptools import Extension, find_packages, setup

FOLDERS = {
    "mamba": "mamba",
    "mamba.dictionaries": "dictionaries",
    "mamba.profiles": "config",
    **{name: f"plugins/{name}" for name in find_packages("plugins", exclude=["*.*"])},
}
TAGGER = Path("mamba/tagger")

setup(
    package_dir=FOLDERS,
    packages=[
        package
        for root, folder in FOLDERS.items()
        for package in (root, *(f"{root}.{child}" for child in find_packages(folder)))
    ],
    package_data={"": ["**/*"]},
    exclude_package_data={
        "": ["*.c", "*.h", "*.inc", "*.pyc", "*.so"],
        "mamba.dictionaries": ["starter.yaml", "curation/*"],  # Only tools/starter reads them.
    },
    ext_modules=[
        Extension(
            "mamba.tagger._kernel",
            sources=sorted(map(str, TAGGER.rglob("*.c"))),
            depends=sorted(map(str, [*TAGGER.rglob("*.h"), *TAGGER.rglob("*.inc")])),
            extra_compile_args=["-std=c11", "-O3", "-fvisibility=hidden"],
        )
    ],
)
