extends RefCounted
## When to try connecting again.

const LONGEST_MS := 10000
const _FIRST_MS := 50
const _LONGEST_IN_TAKE_OVER_MS := 1000

## The number of failures since the sidecar last worked.
var failures := 0

var _due_at := 0
var _token_awaited_until := 0
## The global generator is the game's, which may have seeded it.
var _random := RandomNumberGenerator.new()


func is_due(now: int) -> bool:
	return now >= _due_at and now >= _token_awaited_until


## The pauses are random, so that the players of a stopped sidecar do not all connect at once.
func note_failure(now: int, has_opened: bool, is_take_over: bool) -> void:
	_due_at = now
	if failures > 0 or not has_opened:
		var longest := _LONGEST_IN_TAKE_OVER_MS if is_take_over else LONGEST_MS
		var pause := mini(_FIRST_MS << mini(failures, 16), longest)
		_due_at += _random.randi_range(pause >> 1, pause)
	failures += 1


func await_token(now: int) -> void:
	_token_awaited_until = now + LONGEST_MS


## The normal pause still applies, because the new token may be refused too.
func note_new_token() -> void:
	_token_awaited_until = 0


func end() -> void:
	_due_at = 0
	_token_awaited_until = 0
