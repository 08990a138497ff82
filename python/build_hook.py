"""Compiles the Go library and the `patience` command into the wheel."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class GoBuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("go"):
            sys.exit("building patience-gym needs Go and a C compiler; a built wheel needs neither")
        editable = version == "editable"
        self._scratch = tempfile.TemporaryDirectory()
        folder = Path(self.root, "python", "patience_gym") if editable else Path(self._scratch.name)
        for name, package, mode, cgo in (
            ("libpatience.so", "./cmd/libpatience", "c-shared", "1"),
            ("patience", "./cmd/patience", "default", "0"),
        ):
            flags = [f"-buildmode={mode}", "-ldflags=-s -w", f"-o={folder / name}"]
            environment = os.environ | {"CGO_ENABLED": cgo}
            subprocess.run(
                ["go", "build", *flags, package], cwd=self.root, env=environment, check=True
            )
            if not editable:
                build_data["force_include"][str(folder / name)] = f"patience_gym/{name}"
        # ctypes loads the library, so the wheel suits any Python on this platform.
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + _platform_tag(folder / "libpatience.so")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def _platform_tag(library: Path) -> str:
    if sys.platform == "darwin":  # Python may be a universal build, but ours is not.
        return f"macosx_12_0_{platform.machine()}"
    tag = sysconfig.get_platform().replace("-", "_").replace(".", "_")
    # The library names the versions of glibc whose symbols it needs. With the newest in its tag
    # (PEP 600), pip refuses the wheel on a system where it would not load.
    if minors := re.findall(rb"(?<=\0)GLIBC_2\.(\d+)[.\d]*\0", library.read_bytes()):
        oldest_tag = 17  # pip knows no older one on most processors
        return tag.replace("linux", f"manylinux_2_{max(oldest_tag, *map(int, minors))}")
    return tag
