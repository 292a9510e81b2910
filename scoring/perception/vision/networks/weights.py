"""The models' files, which the last release of MediaPipe to carry them supplies."""

import hashlib
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import platformdirs

from projects.refusal import Refusal

# It is only read as a zip and never installed, so this one build serves every system.
WHEEL = "mediapipe-0.10.21-cp312-cp312-manylinux_2_28_x86_64.whl"
SHA256 = "956eb1ebc275c629e61b085b2cab89c3a5b9e93bad1bb107348d98dafb5a4bb5"
DOWNLOAD = (
    "download mediapipe==0.10.21 --quiet --no-deps --only-binary :all: "
    "--python-version 3.12 --platform manylinux_2_28_x86_64"
)


def weights(name: str) -> bytes:
    wheel = platformdirs.user_cache_path("demeanor", False, ensure_exists=True) / WHEEL
    if not wheel.exists():
        _download(wheel)
    with wheel.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != SHA256:
            raise Refusal(f"{wheel} is damaged. Delete it, and it will be downloaded again.")
        return ZipFile(file).read(f"mediapipe/modules/{name}.tflite")


def _download(wheel: Path) -> None:
    with TemporaryDirectory(dir=wheel.parent) as folder:
        command = [sys.executable, "-m", "pip", *DOWNLOAD.split(), "--dest", folder]
        if subprocess.run(command, capture_output=True).returncode:
            raise Refusal(
                "The face and hand models could not be downloaded. Check the network, or run "
                f"`pip {DOWNLOAD}` on another computer and put its file in {wheel.parent}."
            )
        Path(folder, WHEEL).replace(wheel)
