import json
from pathlib import Path

from tests.surface import surface


def test_every_released_method_argument_command_flag_and_key_is_still_there():
    released, today = json.loads(Path(__file__).with_name("surface-0.1.0.json").read_text(encoding="utf-8")), surface()
    assert {name: set(own) - set(today[name]) for name, own in released.items() if set(own) - set(today[name])} == {}
