"""The tools that a model has in one turn: the memory tools, two more for notes, and its conduct."""

from collections.abc import Awaitable, Callable

from folkmind.blocks import tools
from folkmind.blocks.mistakes import Mistake, cited
from folkmind.blocks.tool_calls import ToolCall, decoded, read_call
from folkmind.dialogue.answers import as_line
from folkmind.dialogue.chat import RequestedCall, ToolDefinition, object_schema
from folkmind.dialogue.conduct import Conduct
from folkmind.dialogue.draft import Draft, Unfounded
from folkmind.dialogue.notes import promise

_PROMISE = ToolDefinition(
    "note_promise",
    "Note what the speaker promises to do, in place of core_memory_append. `days` is how many days"
    " from now it is due, if the speaker said when: 0 for today, 1 for tomorrow.",
    object_schema(text={"type": "string"}, days={"type": "integer"}) | {"required": ["text"]},
)
_SECRET = ToolDefinition(
    "keep_secret",
    "Call this if the speaker tells you something in confidence. You will not pass it on.",
    object_schema(),
)
_FOR_MEMORY = [
    *(ToolDefinition(tool.name, tool.description, tool.schema()) for tool in tools.TOOLS.values()),
    _PROMISE,
    _SECRET,
]


class TurnTools:
    def __init__(
        self,
        draft: Draft,
        conduct: Conduct,
        search: Callable[[ToolCall], Awaitable[str]],
        *,
        manages_memory: bool,
    ) -> None:
        self.definitions = (_FOR_MEMORY if manages_memory else []) + conduct.tools()
        self.names = [each.name for each in self.definitions]
        self.has_refused_a_note = False
        self._draft = draft
        self._conduct = conduct
        self._search = search

    async def run(self, requested: RequestedCall) -> str:
        """Returns the text for the model."""
        name = requested.name.strip()
        try:
            if name not in self.names:
                raise Mistake(f"there is no tool {cited(name)}. You have {', '.join(self.names)}.")
            if name not in tools.TOOLS:
                return self._run_own(name, decoded(requested.arguments))
            call = read_call(name, requested.arguments)
            if call.tool is not tools.SEARCH:
                return self._draft.write(call)
        except Mistake as mistake:
            self.has_refused_a_note |= isinstance(mistake, Unfounded)
            return mistake.reply
        return await self._search(call)

    def _run_own(self, name: str, arguments: dict[object, object]) -> str:
        if name == _SECRET.name:
            self._draft.is_confided = True
        elif name == _PROMISE.name:
            if not (text := as_line(arguments.get("text"))):
                raise Mistake("text is missing.")
            self._draft.require_grounds(text)
            self._draft.note(promise(text, arguments.get("days")))
        else:
            return self._conduct.call(name, arguments)
        return "Noted."
