extends RefCounted
## Chooses the memories for a prompt of the Microverse game, and lists them.

const _MemoryFormat := preload("memory_format.gd")

## The game's callers look for exactly this, and strip it.
const _HEADING := "\n\n记忆信息："
const _NONE := "\n- （无）"
const _LEFT_OUT := "\n- （另有 %d 条未列出）"
## The newest memories get a fifth of the space. Otherwise old, important memories could fill it
## all.
const _NEWEST_SHARE := 5


## [param memories] are oldest first. The text is no longer than [param length_limit].
static func compose(memories: Array, count: int, length_limit: int) -> String:
	if memories.is_empty():
		return _HEADING + _NONE
	var room := length_limit - (_HEADING + _LEFT_OUT % memories.size()).length()
	var ranks := []
	for index in memories.size():
		var memory: Dictionary = memories[index]
		ranks.append([_MemoryFormat.get_importance(memory), _MemoryFormat.get_time(memory), index])
	ranks.sort()
	ranks.reverse()
	var by_rank := ranks.map(func(rank: Array) -> int: return rank[-1])
	var newest_first := range(memories.size() - 1, -1, -1)

	@warning_ignore("integer_division")
	var share := Vector2i(count / _NEWEST_SHARE, room / _NEWEST_SHARE)
	var lines := {}
	var used := 0
	for round_of_choice: Array in [[newest_first, share.x, share.y], [by_rank, count, room]]:
		for index: int in round_of_choice[0]:
			if lines.has(index):
				continue
			var line := _make_line(memories[index], share.y)
			if lines.size() >= round_of_choice[1] or used + line.length() > round_of_choice[2]:
				break
			lines[index] = line
			used += line.length()

	var text := _HEADING
	for index: int in by_rank:
		text += lines.get(index, "")
	var left_out := memories.size() - lines.size()
	return text + _LEFT_OUT % left_out if left_out else text


## Makes one line, so that a memory cannot look like another part of the prompt.
static func _make_line(memory: Dictionary, length_limit: int) -> String:
	var text := _MemoryFormat.describe(memory)
	for line_break in "\n\r\v\f\u0085\u2028\u2029":
		text = text.replace(line_break, " ")
	var line := "\n- " + text
	return line if line.length() <= length_limit else line.left(maxi(3, length_limit - 1)) + "…"
