"""How to add an optional part to this installation."""

import sys
from pathlib import Path

# The file by which each installer of commands marks an environment as its own.
INSTALLERS = {"pipx_metadata.json": "pipx install --force", "uv-receipt.toml": "uv tool install"}


def how_to_install(extra: str) -> str:
    home = Path(sys.prefix)
    own = (command for mark, command in INSTALLERS.items() if (home / mark).exists())
    pip = ".venv/bin/pip" if home.name == ".venv" else f"{sys.executable} -m pip"
    command = next(own, f"{pip} install -c constraints.txt -e")
    advice = f'Install it with `{command} ".[{extra}]"` in the checkout.'
    return advice + " Name your other extras too, or uv removes them." * command.startswith("uv ")
