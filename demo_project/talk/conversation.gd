class_name Conversation
extends RefCounted
## One talk with a villager: through the sidecar's model if it has one, else through [Replies].

## The reply so far, while a model writes it.
signal reply_grew(text: String)
## [param trouble] says why the model did not answer, if there is one and it failed.
signal replied(text: String, trouble: String)

const _SCENE := "It is %s. You are out in the village. Answer in one or two short sentences."

var villager: Villager

var _village: Village
var _replies: Replies
var _turn := ""
var _has_begun_reply := false
var _line := ""
var _name_given := ""
var _asked_for_name := false


func _init(village: Village, partner: Villager) -> void:
	_village = village
	villager = partner
	_replies = Replies.new(village, partner)
	MemoryManager.reply_streamed.connect(_on_reply_streamed)
	MemoryManager.reply_finished.connect(_on_reply_finished)
	MemoryManager.reply_failed.connect(_on_reply_failed)


func greet() -> String:
	var greeting := _replies.greet()
	_asked_for_name = greeting.ends_with(Replies.NAME_QUESTION)
	return greeting


## Says a line to the villager. [signal replied] follows. The game answers a topic itself.
func say(line: String, is_topic := false) -> void:
	interrupt()
	_line = line.strip_edges()
	_village.share_time()
	_name_given = Introductions.name_in(_line, _asked_for_name and not _replies.has_answer(_line))
	_asked_for_name = false
	if _name_given:
		Introductions.remember(villager, _name_given)
	if not is_topic and MemoryManager.get_model_info().get("name"):
		var scene := _SCENE % Clock.describe(_village.clock.seconds())
		_turn = MemoryManager.converse(villager.name, Cast.PLAYER, _line, {"scene": scene})
	else:
		_reply_without_model.call_deferred("")


## A turn whose reply has begun is left to end, so that the villager remembers what was said.
func interrupt() -> void:
	if _turn and not _has_begun_reply:
		MemoryManager.cancel_turn(_turn)
	_turn = ""
	_has_begun_reply = false


func _reply_without_model(trouble: String) -> void:
	replied.emit(_compose(), trouble)


func _compose() -> String:
	if _name_given.is_empty():
		return _replies.answer(_line)
	# A model would have made this note itself.
	MemoryManager.set_block(villager.name, "human", "The traveller is called %s." % _name_given)
	return "%s, is it? I will remember that." % _name_given


func _on_reply_streamed(id: String, _agent: String, _piece: String, text: String) -> void:
	if id == _turn:
		_has_begun_reply = true
		reply_grew.emit(text)


func _on_reply_finished(id: String, _agent: String, reply: Dictionary) -> void:
	if id == _turn:
		_turn = ""
		replied.emit(reply.text, "")


func _on_reply_failed(id: String, _agent: String, error: Dictionary) -> void:
	if id == _turn:
		_turn = ""
		_reply_without_model(error.message)
