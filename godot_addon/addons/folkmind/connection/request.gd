extends RefCounted
## One call, from when the game makes it until it has succeeded or failed.

## An [code]async[/code] call may resume. Raised from the frame loop.
signal resumed

## Who waits for the answer.
enum Waiter { NOBODY, BLOCKED_CALLER, COROUTINE }

const _Protocol := preload("../generated/protocol.gd")
const _Envelopes := preload("../wire/envelopes.gd")

const NO_ERROR := {}
## About what a queued request takes besides its message.
const _OVERHEAD_BYTES := 1024

var operation := ""
## The id of the memory that it concerns, if any.
var subject := ""
var writes := false
var is_bulk := false
## Whether it stays in the queue until it is answered, even if the caller stops waiting.
var is_kept := false
## Whether it belongs to a conversation turn. Then [code]reply_failed[/code] reports its failure.
var is_of_turn := false
var waiter := Waiter.NOBODY
## Called with the result as soon as it has succeeded.
var on_success := Callable()
## The bytes that it counts toward the queue's limit.
var size := 0

## The id under which it is on its way, or 0.
var id := 0
var was_sent := false
## A write's number. For a read, that of the write before it.
var seq := 0
## -1 for a write that was made before the first hello.
var epoch := -1
## How long the caller waits without any answer, and the time from which that is counted.
var deadline_ms := 0
var made_at := 0

var result: Variant = null
var error := NO_ERROR

## The encoded message, without the numbers that are added when it is sent.
var body: PackedByteArray


## Encodes the arguments at once, so that the game may go on to change them. May set [member error].
func _init(name: String, arguments: Dictionary, envelopes: _Envelopes, holds := false) -> void:
	operation = name
	var traits: int = _Protocol.OPERATIONS[name]
	writes = traits & _Protocol.WRITES != 0
	is_bulk = traits & _Protocol.BULK != 0
	is_kept = traits & _Protocol.QUEUED != 0
	body = envelopes.open(name, arguments, writes, holds)
	size = body.size() + _OVERHEAD_BYTES
	var limit := _Protocol.MAX_BULK_BYTES if is_bulk else _Protocol.MAX_REQUEST_BYTES
	if body.is_empty():
		error = {"code": "invalid_argument", "message": "%s: %s" % [name, envelopes.get_error()]}
	elif body.size() + _Envelopes.MAX_NUMBERS_BYTES > limit:
		var text := "%s: the request takes %d bytes; the limit is %d. Send less at a time."
		error = {"code": "too_large", "message": text % [name, body.size(), limit]}


## Turns a write into one without a number, which is sent as a read is.
func drop_number() -> void:
	writes = false
	body[0] -= 3  # The size of its map, which loses seq, oldest and epoch.
