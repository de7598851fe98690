extends "res://scenario.gd"

const GIVE := {
	"description": "Hand an item to the speaker.",
	"arguments": {"item": {"choices": ["room key", "lantern", "bread"]}},
}

var talk := []


func _enter_tree() -> void:
	MemoryManager.configure_conversation({"player": "Alice", "reflect_after": 0})
	MemoryManager.define_block("Mara", "persona", "You are Mara, who keeps the inn. You are kind.")
	MemoryManager.define_actions({"give": GIVE})
	MemoryManager.reply_failed.connect(
		func(_id: String, _agent: String, error: Dictionary) -> void: push_error(error.message)
	)


func say(speaker: String, text: String, options := {}) -> void:
	MemoryManager.converse("Mara", speaker, text, options)
	var ending: Array = await MemoryManager.reply_finished
	talk.append([speaker, text, ending[2]])


func tell() -> void:
	MemoryManager.set_time(0)
	await say("Alice", "hi, i live in redfern")
	await say("Bob", "evening. im a shepherd")
	await say("Alice", "sorry i ment stonewick, thats where i live. ill pay you 40 gold in 2 days")
	report("talk", talk)


func come_back() -> void:
	# After so long, the prompt no longer has the exchanges as the conversation so far.
	MemoryManager.advance_time(7200)
	var options := {"manage_memory": false}
	await say("Alice", "where do i live, and what did i promise you?", options)
	await say("Bob", "whats my job? and did i promise you any gold?", options)
	options["actions"] = ["give"]
	await say("Bob", "its dark out, can i have the lantern pls", options)
	report("talk", talk)
	report("beliefs", MemoryManager.list_beliefs("Mara", {"status": "held"}))
