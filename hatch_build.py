"""The build hook that puts the bundled playground and the voice detector into every kind of build."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PlaygroundHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        bundled = root / "viewer" / "dist"
        # An sdist brings the bundle along, so installing one needs no npm registry.
        if not ((root / "PKG-INFO").is_file() and bundled.is_dir()):
            runpy.run_path(str(root / "tools" / "viewer_build.py"))["bundle"]()
        runpy.run_path(str(root / "tools" / "voice_model.py"))["unpack"]()
        if self.target_name == "sdist":
            build_data["force_include"][str(root / "models")] = "models"
            build_data["force_include"][str(bundled)] = "viewer/dist"
        elif version != "editable":
            build_data["force_include"][str(root / "models")] = "realizer/data/models"
            build_data["force_include"][str(bundled)] = "realizer/data/viewer/dist"
