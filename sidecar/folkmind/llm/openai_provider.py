"""Any server that speaks OpenAI's chat completions, such as Ollama, llama.cpp or LM Studio."""

import json
from collections.abc import AsyncGenerator, Iterator
from itertools import product
from typing import Any

import openai

from folkmind.blocks import tools
from folkmind.dialogue.answers import storable
from folkmind.dialogue.chat import Question, ToolRound
from folkmind.llm.failures import may_be_about_a_field
from folkmind.llm.options import ModelOptions
from folkmind.llm.provider import (
    PartialCall,
    Progress,
    as_sent_back,
    opening_messages,
    require_stream,
    with_extras,
)

# In a turn with tools, Gemini wants this back, as DeepSeek wants its thoughts.
_SIGNATURE = "extra_content"
# Where a server streams thoughts, and how that sort of server is told not to think.
_NO_THINKING: dict[str, dict[str, Any]] = {
    "reasoning_content": {"chat_template_kwargs": {"enable_thinking": False}},
    "reasoning": {"reasoning_effort": "none"},
}
# The ways to ask for JSON, from the one that binds a model most.
_JSON_FORMS = ("json_schema", "json_object", "")


class OpenAIProvider:
    def __init__(self, options: ModelOptions) -> None:
        self._name = options.name
        self._extras = options.extra_fields()
        self._client = openai.AsyncOpenAI(
            base_url=options.url,
            # Always given, or the SDK would send the user's OPENAI_API_KEY to this server.
            api_key=options.key or "none",
            max_retries=0,
            timeout=None,
            http_client=openai.DefaultAsyncHttpxClient(
                follow_redirects=False, trust_env=not options.is_local
            ),
        )
        self._completions = self._client.chat.completions
        # What the server has shown of itself so far.
        self._json_forms: tuple[str, ...] = _JSON_FORMS
        self._no_thinking: dict[str, Any] = {}

    async def stream(self, question: Question, progress: Progress) -> AsyncGenerator[None]:
        chunks = await self._begin(question)
        async with chunks:
            await require_stream(chunks.response)
            async for chunk in chunks:
                _take(chunk.to_dict(warnings=False), progress)
                yield
        if progress.is_cut:
            # Its thoughts took the answer's room. The caller asks again.
            for field in progress.thoughts.get(0, ()):
                self._no_thinking = _NO_THINKING[field]

    async def close(self) -> None:
        await self._client.close()

    async def _begin(self, question: Question) -> openai.AsyncStream[Any]:
        """Asks in ever plainer forms until the server takes one, and keeps to that one."""
        forms = self._json_forms if question.schema else ("",)
        switches = [self._no_thinking, {}] if self._no_thinking else [{}]
        refusals = []
        for form, no_thinking in product(forms, switches):
            fields = with_extras(self._fields(question, form) | no_thinking, self._extras)
            try:
                chunks = await self._completions.create(
                    model=self._name, messages=[], stream=True, extra_body=fields
                )
            except openai.APIStatusError as error:
                if not may_be_about_a_field(error):
                    raise
                refusals.append(error)
                continue
            if refusals:
                self._no_thinking = no_thinking
                if question.schema:
                    self._json_forms = forms[forms.index(form) :]
            return chunks
        raise refusals[-1]

    def _fields(self, question: Question, json_form: str) -> dict[str, Any]:
        system = question.system
        if question.schema and json_form != "json_schema":
            system += f"\n\nAnswer in JSON, with this schema: {json.dumps(question.schema)}"
        fields: dict[str, Any] = {
            "messages": [
                {"role": "system", "content": system},
                *opening_messages(question),
                *(message for each in question.rounds for message in _messages(each)),
            ],
            "max_tokens": question.max_tokens,
            "stream_options": {"include_usage": True},
        }
        # Withdrawn by leaving them out, since Ollama has no `tool_choice`.
        if question.tools == "offered":
            fields["tools"] = [tools.definition(*each, "openai") for each in question.definitions]
        if question.schema:
            fields["temperature"] = 0
        if json_form:
            fields["response_format"] = {"type": json_form}
        if json_form == "json_schema":
            shape = {"name": "answer", "strict": True, "schema": question.schema}
            fields["response_format"]["json_schema"] = shape
        return fields


def _messages(each: ToolRound) -> Iterator[dict[str, Any]]:
    calls = []
    for call, _ in each.results:
        name, arguments = as_sent_back(call)
        function = {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)}
        signed = {_SIGNATURE: call.signature} if call.signature else {}
        calls.append({"id": call.id, "type": "function", "function": function, **signed})
    reasoned = {name: storable(text) for thought in each.thoughts for name, text in thought.items()}
    yield {"role": "assistant", "content": each.text, "tool_calls": calls, **reasoned}
    for call, text in each.results:
        yield {"role": "tool", "tool_call_id": call.id, "content": text}


def _take(chunk: dict[str, Any], progress: Progress) -> None:
    if usage := chunk.get("usage"):
        progress.input_tokens = usage.get("prompt_tokens")
        progress.output_tokens = usage.get("completion_tokens")
    for choice in (chunk.get("choices") or [])[:1]:
        delta = choice.get("delta") or {}
        progress.text += _text(delta.get("content") or delta.get("refusal") or "")
        for field in _NO_THINKING:
            if isinstance(reasoning := delta.get(field), str):
                thought = progress.thoughts.setdefault(0, {})
                thought[field] = thought.get(field, "") + reasoning
        for piece in delta.get("tool_calls") or ():
            _take_call(piece, progress.calls)
        if reason := choice.get("finish_reason"):
            progress.has_ended, progress.is_cut = True, reason == "length"


def _text(content: str | list[dict[str, Any]]) -> str:
    """Mistral's reasoning models send a list of parts, of which some are thoughts."""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part.get("type") == "text")


def _take_call(piece: dict[str, Any], calls: dict[object, PartialCall]) -> None:
    function = piece.get("function") or {}
    index = piece.get("index")
    call = calls.get(index)
    repeats_id = call and piece.get("id") and piece["id"] == call.id
    if call and call.name and function.get("name") and not repeats_id:
        # Some servers give every call the same index, or none.
        earlier = [(object() if key == index else key, each) for key, each in calls.items()]
        calls.clear()
        calls.update(earlier)
    call = calls.setdefault(index, PartialCall())
    call.id = str(piece.get("id") or call.id)
    call.name = str(function.get("name") or call.name)
    call.signature = piece.get(_SIGNATURE) or call.signature
    arguments = function.get("arguments") or ""
    call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
