"""Finding a Piper model: in a folder of the user's, or in the hub's repository, from which it is downloaded once."""

import json
import re
from importlib.util import find_spec
from pathlib import Path

from realizer.base.errors import RealizerError
from realizer.base.xml import read_file

REPOSITORY = "rhasspy/piper-voices"
USUAL_MODEL = "en_US-ljspeech-medium"
MODEL_NAME = re.compile(r"([a-z]{2,3})_([A-Z]{2})-(\w+)-(x_low|low|medium|high)")


def is_installed() -> bool:
    """Whether the `neural` extra is."""
    return all(find_spec(module) for module in ("piper", "onnx", "huggingface_hub"))


def downloaded() -> dict[str, Path]:
    """The repository's models that are on this machine, by name."""
    if not is_installed():
        return {}
    from huggingface_hub.constants import HF_HUB_CACHE

    files = Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}").glob("snapshots/*/*/*/*/*/*.onnx")
    return {file.stem: file for file in sorted(files) if file.exists() and Path(f"{file}.json").exists()}


def find_model(name: str, folder: Path | None, *, trusted: bool) -> Path:
    """The `.onnx` file that `name` means. Only a `trusted` name may be a path from `folder`, or cause a download."""
    if not is_installed():
        raise RealizerError("Piper's voices need the neural extra: pip install 'bml-realizer[neural]'")
    if name in (models := downloaded()):
        return models[name]
    if not trusted:
        raise RealizerError(f"the Piper model '{name[:80]}' is not here; name it in realizer.toml, or with --voice")
    path = ((folder or Path()) / Path(name).expanduser()).absolute()
    if path.is_file():
        return path
    if path.is_dir():
        files = sorted(path.glob("*.onnx"))
        if len(files) != 1:
            raise RealizerError(f"{path} has {len(files)} .onnx files; name a folder that has one, or the file itself")
        return files[0]
    if parts := MODEL_NAME.fullmatch(name):
        return _download(f"{parts[1]}/{parts[1]}_{parts[2]}/{parts[3]}/{parts[4]}/{name}.onnx")
    raise RealizerError(f"'{name}' is no file, no folder, and no name of a Piper model such as {USUAL_MODEL}")


def language_of(model: Path) -> str:
    """The language tag in the settings that lie beside the model."""
    file = Path(f"{model}.json")
    try:
        settings = json.loads(read_file(file))
        return str(settings.get("language", {}).get("code") or settings["espeak"]["voice"]).replace("_", "-")
    except (ValueError, KeyError, AttributeError, TypeError):
        raise RealizerError("these are not the settings of a Piper model", file=str(file)) from None


def _download(file: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(REPOSITORY, f"{file}.json")
        return Path(hf_hub_download(REPOSITORY, file))
    except Exception as error:
        cause = f"{type(error).__name__}; check the name and the connection"
        raise RealizerError(f"cannot download {Path(file).stem} from the repository {REPOSITORY} ({cause})") from error
