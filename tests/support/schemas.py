"""Holds payloads to the published schemas."""
import functools
import json

import jsonschema

from support.sandbox import TESTS

SCHEMAS = TESTS.parent / "sdk/schemas"


@functools.cache
def _validator(interface, name):
    file = SCHEMAS / (interface.removeprefix("bottega.").replace("/", "-") + ".schema.json")
    schema = json.loads(file.read_text())
    assert name in schema["$defs"], f"{file.name} has no {name}"
    # A reader ignores unknown keys, but bottega and its own plugins send none.
    for definition in schema["$defs"].values():
        if "properties" in definition:
            definition["additionalProperties"] = False
    return jsonschema.Draft202012Validator({**schema, "$ref": f"#/$defs/{name}"})


def validate(interface, name, payload):
    """`interface` is an id, or "host". `name` is CALL.request, CALL.reply or error."""
    error = jsonschema.exceptions.best_match(_validator(interface, name).iter_errors(payload))
    assert error is None, f"{name} of {interface}, at {list(error.absolute_path)}: {error.message[:500]}"
