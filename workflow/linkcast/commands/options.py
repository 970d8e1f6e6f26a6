"""From the command line's options and the config files to settings."""

from pathlib import Path
from typing import Any

import yaml

from linkcast.errors import InputError
from linkcast.forecasting.settings import ABOUT_THE_INPUT, EXPERIMENTS, INPUTS, Settings, validate
from linkcast.locations import PROJECT


def settings_from(options: dict[str, Any]) -> Settings:
    """The options, over the user's config file, over the project's."""
    options = dict(options)
    is_reproduction = options.pop("command") == "reproduce"
    config = _read_config(PROJECT / "config" / "config.yaml")
    own_file = _read_config(Path(options.pop("config"))) if "config" in options else {}
    for layer in (own_file, options):
        if any(layer.get(key) for key in INPUTS):
            # Another kind of input: what described the earlier one no longer applies.
            earlier = {key for key in INPUTS if config.get(key)}
            if earlier - {key for key in INPUTS if layer.get(key)}:
                config = {key: config[key] for key in config if key not in ABOUT_THE_INPUT}
        config |= layer
    config["reproduce"] = (config["reproduce"] or list(EXPERIMENTS)) if is_reproduction else []
    return validate(config)


def _read_config(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            config = yaml.safe_load(file) or {}
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: is not valid YAML: {error}") from None
    if not isinstance(config, dict):
        raise InputError(f"{path}: must hold lines of the form 'key: value'")
    return config
