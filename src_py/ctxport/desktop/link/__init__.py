"""The link to the browser: `client <-> local socket <-> native host <-> worker`.

Every leg carries the same messages:

    request       {"id": 1, "method": "name", "params": ...}
    response      {"id": 1, "result": ...}  or  {"id": 1, "error": {"code": "...", "message": "..."}}
    cancellation  {"cancel": 1}
    notification  {"method": "name", "params": ...}, from the worker to every client
"""

PROTOCOL = 1
HOST_NAME = "dev.ctxport.host"
