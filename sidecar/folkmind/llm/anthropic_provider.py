"""Anthropic's Messages API."""

from collections.abc import AsyncGenerator, Iterator
from typing import Any

import anthropic

from folkmind.blocks import tools
from folkmind.dialogue.chat import Question, ToolRound
from folkmind.llm.options import ModelOptions
from folkmind.llm.provider import (
    PartialCall,
    Progress,
    as_sent_back,
    opening_messages,
    require_stream,
    with_extras,
)

_OWN_URL = "https://api.anthropic.com"
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_CUT = ("max_tokens", "model_context_window_exceeded")


class AnthropicProvider:
    def __init__(self, options: ModelOptions) -> None:
        self._name = options.name
        self._extras = options.extra_fields()
        self._client = anthropic.AsyncAnthropic(
            # Always given, or ANTHROPIC_BASE_URL, set for another program, would get the key.
            base_url=options.url or _OWN_URL,
            api_key=options.key,
            max_retries=0,
            timeout=None,
            # A redirect would carry the key to another host.
            http_client=anthropic.DefaultAsyncHttpxClient(
                follow_redirects=False, trust_env=not options.is_local
            ),
        )
        self._messages = self._client.messages

    async def stream(self, question: Question, progress: Progress) -> AsyncGenerator[None]:
        events = await self._messages.create(
            model=self._name,
            max_tokens=question.max_tokens,
            messages=[],
            stream=True,
            extra_body=self._fields(question),
        )
        async with events:
            await require_stream(events.response)
            async for event in events:
                _take(event.to_dict(warnings=False), progress)
                yield

    async def close(self) -> None:
        await self._client.close()

    def _fields(self, question: Question) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "system": question.system,
            "messages": [
                *opening_messages(question),
                *(message for each in question.rounds for message in _messages(each)),
            ],
        }
        # A history with calls in it needs the tools' definitions.
        if question.tools != "absent":
            fields["tools"] = [
                tools.definition(*each, "anthropic") for each in question.definitions
            ]
        if question.tools == "withdrawn":
            fields["tool_choice"] = {"type": "none"}
        if question.schema:
            fields["output_config"] = {"format": {"type": "json_schema", "schema": question.schema}}
        return with_extras(fields, self._extras)


def _messages(each: ToolRound) -> Iterator[dict[str, Any]]:
    content = list(each.thoughts)
    if each.text:
        content.append({"type": "text", "text": each.text})
    for call, _ in each.results:
        name, arguments = as_sent_back(call)
        content.append({"type": "tool_use", "id": call.id, "name": name, "input": arguments})
    yield {"role": "assistant", "content": content}
    results = [
        {
            "type": "tool_result",
            "tool_use_id": call.id,
            "content": text,
            "is_error": text.startswith("Error:"),
        }
        for call, text in each.results
    ]
    yield {"role": "user", "content": results}


def _take(event: dict[str, Any], progress: Progress) -> None:
    match event:
        case {"type": "message_start", "message": {"usage": usage}}:
            progress.input_tokens = _input_tokens(usage)
        case {"content_block": {"type": "tool_use", "id": call_id, "name": name}, "index": index}:
            progress.calls[index] = PartialCall(call_id, name)
        case {"content_block": {"type": "thinking" | "redacted_thinking"} as block, "index": index}:
            progress.thoughts[index] = dict(block)
        case {"delta": {"type": "thinking_delta" | "signature_delta" as kind} as delta}:
            thought, part = progress.thoughts[event["index"]], kind.removesuffix("_delta")
            thought[part] = (thought.get(part) or "") + delta[part]
        case {"delta": {"type": "text_delta", "text": text}}:
            progress.text += text
        case {"delta": {"partial_json": piece}, "index": index} if index in progress.calls:
            progress.calls[index].arguments += piece
        case {"type": "message_delta", "delta": {"stop_reason": str(reason)}}:
            progress.has_ended, progress.is_cut = True, reason in _CUT
            usage = event.get("usage") or {}
            progress.output_tokens = usage.get("output_tokens")
            # Some servers know the prompt's size only at the end.
            progress.input_tokens = max(progress.input_tokens or 0, _input_tokens(usage))


def _input_tokens(usage: dict[str, Any]) -> int:
    return sum(usage.get(name) or 0 for name in _INPUT_COUNTS)
