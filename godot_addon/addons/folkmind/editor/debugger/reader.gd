@tool
extends RefCounted
## The editor's own connection to a game's sidecar. It only reads, one batch of calls at a time.

## By the keys of the questions. [param error] is the first failure's message, or empty.
signal answered(answers: Dictionary, error: String)
## A load, an import or a new game has taken the place of the playthrough.
signal replaced

const _Protocol := preload("../../generated/protocol.gd")
const _Address := preload("../../connection/address.gd")
const _MessageSocket := preload("../../wire/message_socket.gd")
const _Writer := preload("../../wire/msgpack_writer.gd")

const _RETRY_MS := 2000
## What a question about a memory fails with, if that was just forgotten or is a summary.
const _NO_SUCH_MEMORY := ["not_found", "invalid_argument"]

## Why the last attempt to connect failed.
var trouble := ""
## Whether the game's token has the scope for secrets.
var sees_secrets := true

var _address := {}
var _socket: _MessageSocket
var _writer := _Writer.new()
var _has_greeted := false
var _is_open := false
var _retry_at := 0
var _last_id := 0
## The key of each unanswered question, by request id.
var _awaited := {}
var _questions := {}
var _answers := {}
var _error := ""


## [param address] is what a link of the game gives. An empty one disconnects.
func use_address(address: Dictionary) -> void:
	if address != _address:
		_address = address
		_drop("")
		_retry_at = 0


func is_open() -> bool:
	return _is_open


func is_busy() -> bool:
	return not _awaited.is_empty()


## Each question is an operation's name and its arguments. One about a memory may have a third item,
## which is its answer if there is no such memory.
func ask(questions: Dictionary) -> void:
	_questions = questions
	_answers = {}
	_error = ""
	for key: Variant in questions:
		_last_id += 1
		_awaited[_last_id] = key
		var question: Array = questions[key]
		_socket.send(_writer.pack({"id": _last_id, "op": question[0], "args": question[1]}))


func poll() -> void:
	if _socket == null and _address and Time.get_ticks_msec() >= _retry_at:
		_socket = _MessageSocket.new(_address.url, _Address.load_trust(_address.certificate))
	if _socket == null:
		return
	for message: Array in _socket.poll():
		if _socket:
			_receive(message)
	if _socket and _socket.is_closed():
		_drop("The editor cannot reach the sidecar at %s." % _address.url)
	elif _socket and _socket.is_open() and not _has_greeted:
		_greet()


func _greet() -> void:
	_has_greeted = true
	var hello := {"op": "hello", "protocol": _Protocol.VERSION}
	hello.token = _address.token
	hello.world = _address.world
	hello.client = Crypto.new().generate_random_bytes(16).hex_encode()
	_socket.send(_writer.pack(hello))


func _receive(message: Array) -> void:
	var tag: int = message[0]
	if tag == _Protocol.Tag.EPOCH:
		replaced.emit()
	elif tag != _Protocol.Tag.REPLY and tag != _Protocol.Tag.ERROR:
		return
	elif _is_open:
		_take_answer(message[1], message[2], tag == _Protocol.Tag.ERROR)
	elif tag == _Protocol.Tag.ERROR:
		_drop(message[2].message)
	else:
		_is_open = true
		trouble = ""
		sees_secrets = "secrets" in message[2].get("scopes", ["secrets"])
		replaced.emit()


func _take_answer(id: Variant, answer: Variant, has_failed: bool) -> void:
	if not _awaited.has(id):
		return
	var question: Array = _questions[_awaited[id]]
	if not has_failed:
		_answers[_awaited[id]] = answer
	elif question.size() > 2 and answer.code in _NO_SUCH_MEMORY:
		_answers[_awaited[id]] = question[2]
	elif _error.is_empty():
		_error = answer.message
	_awaited.erase(id)
	if _awaited.is_empty():
		answered.emit(_answers, _error)


func _drop(cause: String) -> void:
	if _socket:
		_socket.close()
	_socket = null
	_has_greeted = false
	_is_open = false
	_awaited.clear()
	_retry_at = Time.get_ticks_msec() + _RETRY_MS
	trouble = cause
