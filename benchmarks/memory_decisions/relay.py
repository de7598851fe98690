"""Stands before a slow OpenAI-compatible server, and spares it the replies.

A decision never sees the reply, so it is the same without one.
"""

import json
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

_REPLY = {"choices": [{"index": 0, "delta": {"content": "Aye."}, "finish_reason": "stop"}]}


def start_relay(url: str) -> str:
    """Returns the URL to use in place of `url`."""
    target = urlsplit(url)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            status, answer = 200, f"data: {json.dumps(_REPLY)}\n\ndata: [DONE]\n\n".encode()
            if "response_format" in json.loads(body):
                server = HTTPConnection(target.netloc)
                server.request("POST", self.path, body, {"Content-Type": "application/json"})
                response = server.getresponse()
                status, answer = response.status, response.read()
            self.send_response_only(status)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write(answer)

    relay = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=relay.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{relay.server_port}{target.path}"
