"""Stands before a slow OpenAI-compatible server, and answers for it with written replies."""

import json
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Relay(ThreadingHTTPServer):
    """Use its `url` in place of the server's. `decisions` collects what the real model answered."""

    def __init__(self, url: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.target = urlsplit(url)
        self.url = f"http://127.0.0.1:{self.server_port}{self.target.path}"
        self.reply = ""
        self.decisions: list[str] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Relay

    def do_POST(self) -> None:
        body, relay = self.rfile.read(int(self.headers["Content-Length"])), self.server
        choice = {"index": 0, "delta": {"content": relay.reply}, "finish_reason": "stop"}
        status, answer = 200, f"data: {json.dumps({'choices': [choice]})}\n\n".encode()
        if "response_format" in json.loads(body):
            server = HTTPConnection(relay.target.netloc)
            server.request("POST", self.path, body, {"Content-Type": "application/json"})
            response = server.getresponse()
            status, answer = response.status, response.read()
            relay.decisions.append(_text_of(answer))
        self.send_response_only(status)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(answer)


def _text_of(stream: bytes) -> str:
    chunks = (json.loads(line[5:]) for line in stream.splitlines() if line.startswith(b"data: {"))
    choices = (choice for chunk in chunks for choice in chunk.get("choices", ()))
    return "".join(choice["delta"].get("content") or "" for choice in choices)
