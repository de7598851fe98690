"""A loopback server that speaks both providers' documented streaming formats, from a script."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.llm.decisions import Decides

INPUT_TOKENS, OUTPUT_TOKENS = 100, 10


@dataclass
class Says:
    """`calls` are (name, arguments). With `hold` it pauses after its text, until that is set."""

    text: str = ""
    calls: list = field(default_factory=list)
    thought: str = ""
    cut: bool = False
    breaks_off: bool = False
    hold: threading.Event | None = None
    # As some llama.cpp builds: calls whole, with an object for arguments and no id or index.
    sloppy: bool = False
    # Sent before the rest, as they are: deltas of OpenAI's format.
    deltas: list = field(default_factory=list)
    counts_nothing: bool = False
    counts_late: bool = False


@dataclass
class Fails:
    status: int
    message: str
    type: str = "api_error"
    headers: dict = field(default_factory=dict)


def pieces(text, size=3):
    return [text[start : start + size] for start in range(0, len(text), size)]


def as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def openai_stream(step):
    def chunk(delta, finish_reason=None, **more):
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        fields = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m"}
        return f"data: {json.dumps(fields | {'choices': [choice]} | more)}\n\n"

    yield chunk({"role": "assistant", "content": None})
    yield from map(chunk, step.deltas)
    yield from (chunk({"content": piece}) for piece in pieces(step.text))
    yield None
    for index, (name, arguments) in enumerate(step.calls):
        if step.sloppy:
            yield chunk({"tool_calls": [{"function": {"name": name, "arguments": arguments}}]})
            continue
        function = {"name": name, "arguments": ""}
        call = {"index": index, "id": f"id{index}", "type": "function", "function": function}
        yield chunk({"tool_calls": [call]})
        for piece in pieces(as_text(arguments), 16):
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    yield chunk({}, "length" if step.cut else "tool_calls" if step.calls else "stop")
    if not step.sloppy:
        usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
        yield chunk({}, choices=[], usage=dict.fromkeys(usage, 0) if step.counts_nothing else usage)
    yield "data: [DONE]\n\n"


def anthropic_stream(step):
    def event(name, **fields):
        return f"event: {name}\ndata: {json.dumps({'type': name} | fields)}\n\n"

    usage = {"input_tokens": INPUT_TOKENS - 30, "cache_read_input_tokens": 30, "output_tokens": 1}
    message = {"id": "m", "type": "message", "role": "assistant", "content": [], "model": "m"}
    early = dict.fromkeys(usage, 0) if step.counts_late else usage
    yield event("message_start", message=message | {"stop_reason": None, "usage": early})
    if step.thought:
        block = {"type": "thinking", "thinking": "", "signature": ""}
        yield event("content_block_start", index=0, content_block=block)
        for part, text in [*(("thinking", p) for p in pieces(step.thought)), ("signature", "sig")]:
            yield event("content_block_delta", index=0, delta={"type": f"{part}_delta", part: text})
        yield event("content_block_stop", index=0)
    at = int(bool(step.thought))
    yield event("content_block_start", index=at, content_block={"type": "text", "text": ""})
    yield event("ping")
    for piece in pieces(step.text):
        yield event("content_block_delta", index=at, delta={"type": "text_delta", "text": piece})
    yield None
    yield event("content_block_stop", index=at)
    for index, (name, arguments) in enumerate(step.calls, at + 1):
        block = {"type": "tool_use", "id": f"toolu_{index}", "name": name, "input": {}}
        yield event("content_block_start", index=index, content_block=block)
        for piece in pieces(as_text(arguments), 16):
            delta = {"type": "input_json_delta", "partial_json": piece}
            yield event("content_block_delta", index=index, delta=delta)
        yield event("content_block_stop", index=index)
    reason = "max_tokens" if step.cut else "tool_use" if step.calls else "end_turn"
    delta = {"stop_reason": reason, "stop_sequence": None}
    late = usage if step.counts_late else {}
    yield event("message_delta", delta=delta, usage=late | {"output_tokens": OUTPUT_TOKENS})
    yield event("message_stop")


def check_openai(body):
    """The rules of the format that a real server enforces."""
    unanswered = []
    for message in body["messages"]:
        if message["role"] == "tool":
            unanswered.remove(message["tool_call_id"])
            continue
        assert not unanswered
        for call in message.get("tool_calls", ()):
            assert call["id"] and isinstance(json.loads(call["function"]["arguments"]), dict)
            unanswered.append(call["id"])
    assert not unanswered
    assert all(tool["function"]["parameters"] for tool in body.get("tools", ()))


def check_anthropic(body):
    assert body["max_tokens"] > 0
    unanswered = []
    for position, message in enumerate(body["messages"]):
        assert message["role"] == ("user", "assistant")[position % 2] and message["content"]
        blocks = message["content"] if isinstance(message["content"], list) else []
        assert [block["tool_use_id"] for block in blocks[: len(unanswered)]] == unanswered
        calls = [block for block in blocks if block["type"] == "tool_use"]
        assert all(isinstance(call["input"], dict) and body["tools"] for call in calls)
        assert all(block["text"] for block in blocks if block["type"] == "text")
        unanswered = [call["id"] for call in calls]
    assert not unanswered
    assert all(tool["input_schema"] for tool in body.get("tools", ()))


FORMATS = {
    "/v1/chat/completions": (check_openai, openai_stream),
    "/v1/messages": (check_anthropic, anthropic_stream),
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            check, stream = FORMATS[self.path]
            check(body)
            step = server.next_step(body)
        except Exception as error:
            server.faults.append((error, body))
            step = Fails(400, repr(error))
        server.last_headers = self.headers
        server.requests.append(body)
        with suppress(OSError):
            if isinstance(step, Fails):
                error = {"type": "error", "error": {"type": step.type, "message": step.message}}
                self._begin(step.status, {"Content-Type": "application/json"} | step.headers)
                self.wfile.write(json.dumps(error).encode())
            else:
                self._stream(step, stream(step))

    def _stream(self, step, events):
        self._begin(200, {"Content-Type": "text/event-stream"})
        for event in events:
            if event:
                self.wfile.write(event.encode())
            elif step.breaks_off:
                return
            elif step.hold:
                step.hold.wait()

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.faults, self._holds = deque(), [], [], []
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.reset()
        self.shutdown()
        self.server_close()

    def url(self, provider):
        return f"http://127.0.0.1:{self.server_port}{'/v1' if provider == 'openai' else ''}"

    def options(self, provider, *more):
        """For `folkmind serve`."""
        return (
            "--model=m",
            f"--model-provider={provider}",
            f"--model-url={self.url(provider)}",
            *more,
        )

    def next_step(self, body):
        """A decision stays until another kind of request comes."""
        while isinstance(self.script[0], Decides):
            if text := self.script[0].answer(body):
                return Says(text)
            self.script.popleft()
        return self.script.popleft()

    def will(self, *steps):
        self.script.extend(steps)

    def will_hold(self, text):
        """Returns what lets the answer end."""
        self._holds.append(threading.Event())
        self.will(Says(text, hold=self._holds[-1]))
        return self._holds[-1]

    def reset(self):
        for hold in self._holds:
            hold.set()
        self.script, self.requests, self.faults, self._holds = deque(), [], [], []

    def sent(self, index=-1):
        """A request's system prompt and messages, as text."""
        body = self.requests[index]
        return json.dumps([body.get("system"), body["messages"]], ensure_ascii=False)
