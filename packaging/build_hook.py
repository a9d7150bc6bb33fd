"""Makes the model folder whenever a wheel is built, an editable one too."""

import sys
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ModelHook(BuildHookInterface):
    def initialize(self, version, build_data):
        sys.path.insert(0, str(Path(self.root, "packaging")))
        from model_build import write_model_folder

        write_model_folder(Path(self.root, "playlistgen", "model"))
