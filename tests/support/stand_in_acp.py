"""An agent that speaks the Agent Client Protocol, for what the real ones cannot be made to do.

Its argument is a JSON file. `options` are the session's. `asks` are requests to make of the client during the
turn, whose answers go into the final message. `ending` is the reply to the prompt, and `exit` a code to die with.
"""
import json
import subprocess
import sys
from pathlib import Path

SCRIPT = json.loads(Path(sys.argv[1]).read_text())


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def update(kind, /, **content):
    send(method="session/update", params={"sessionId": "one", "update": {"sessionUpdate": kind, **content}})


def take_turn():
    if "exit" in SCRIPT:
        subprocess.Popen(["sleep", "300"])  # It holds the output open.
        update("agent_message_chunk", content={"type": "text", "text": "All done."})
        sys.exit(SCRIPT["exit"])
    for number, request in enumerate(SCRIPT.get("asks", [])):
        if "announced" in request:
            update("tool_call", **request.pop("announced"))
        send(id=f"ask-{number}", **request)
        sys.stdin.readline()
    for piece in SCRIPT["says"].splitlines(keepends=True):
        update("agent_message_chunk", content={"type": "text", "text": piece})
    update("usage_update", used=1, size=9, cost={"amount": 0.25, "currency": "USD"})
    return SCRIPT.get("ending", {"result": {"stopReason": "end_turn"}})


print("A banner that is no JSON.")
while line := sys.stdin.readline():
    request = json.loads(line)
    if request["method"] == "initialize":
        send(id=request["id"], result={"protocolVersion": SCRIPT.get("version", 1)})
    elif request["method"] == "session/prompt":
        send(**{"id": request["id"], **take_turn()})
    else:
        send(id=request["id"], result={"sessionId": "one", "configOptions": SCRIPT.get("options", [])})
