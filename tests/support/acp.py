"""Holds what bottega says to an agent to the Agent Client Protocol's published schema."""
import functools
import json

import jsonschema

from support.sandbox import TESTS, skip

SCHEMA = TESTS / "node_modules/@agentclientprotocol/sdk/schema/v1/schema.json"


@functools.cache
def schema():
    return json.loads(SCHEMA.read_text()) if SCHEMA.exists() else skip("the protocol's schema is not installed")


def validate(value, definition):
    jsonschema.Draft202012Validator({"$defs": schema()["$defs"], "$ref": f"#/$defs/{definition}"}).validate(value)


def validate_as(value, method, kind):
    """The schema of a whole message takes any parameters, as those of an extension. This is the method's own."""
    [name] = [name for name, part in schema()["$defs"].items()
              if part.get("x-method") == method and name.endswith(kind)]
    validate(value, name)


def checked_messages(run_dir):
    """Those that the bridge sent during one run."""
    lines = [json.loads(line) for line in (run_dir / "events.jsonl").read_text().splitlines() if line.startswith("{")]
    asked = {line["id"]: line["method"] for line in lines if "id" in line and "method" in line}
    sent = [line["bridge_sent"] for line in lines if "bridge_sent" in line]
    for message in sent:
        assert message["jsonrpc"] == "2.0", message
        validate(message["id"], "RequestId")
        if "method" in message:
            validate_as(message["params"], message["method"], "Request")
        elif "error" in message:
            validate(message["error"], "Error")
        else:
            validate_as(message["result"], asked[message["id"]], "Response")
    return sent
