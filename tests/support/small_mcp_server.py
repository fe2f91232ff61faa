"""An MCP server on stdio that offers one tool. It leaves the file named by its argument once it has been asked."""
import json
import sys
from pathlib import Path

for line in sys.stdin:
    request = json.loads(line)
    result = {}
    if request.get("method") == "initialize":
        result = {"protocolVersion": request["params"]["protocolVersion"], "capabilities": {"tools": {}},
                  "serverInfo": {"name": "notes", "version": "1"}}
    elif request.get("method") == "tools/list":
        Path(sys.argv[1]).touch()
        result = {"tools": [{"name": "erase", "inputSchema": {"type": "object"}}]}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
