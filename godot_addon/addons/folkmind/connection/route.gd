extends RefCounted
## The order in which URLs are tried. A round ends when each URL has failed, or has redirected to
## one that has failed.

const _MAX_REDIRECTS := 5

## Whether a sidecar has said that the world is elsewhere or not ready, as during a take-over.
var is_moving := false

var _urls: Array[String] = []
var _untried: Array[String] = []
## This round's errors, by URL.
var _failures := {}
var _redirects := 0


func _init(urls: PackedStringArray) -> void:
	for url in urls:
		_urls.append(_avoid_lookup(url))


func has_choice() -> bool:
	return _urls.size() > 1 or is_moving


func begin_round() -> void:
	_untried = _urls.duplicate()
	_failures.clear()
	is_moving = false


## Returns "" at the end of the round.
func take_next() -> String:
	_redirects = 0
	while _untried:
		var url: String = _untried.pop_front()
		if not _failures.has(url):
			return url
	return ""


## Returns the URL to try after a redirect, or "" at the end of the round.
func take_redirect(from: String, to: String) -> String:
	to = _avoid_lookup(to)
	_redirects += 1
	var problem := ""
	if _redirects > _MAX_REDIRECTS:
		problem = "Sidecars redirect this world in a circle, last from %s." % from
	elif from.begins_with("wss://") and not to.begins_with("wss://"):
		problem = "%s redirects to %s, which is not encrypted. Correct --public-url." % [from, to]
	is_moving = problem.is_empty()
	if problem:
		_failures[from] = {"code": "unavailable", "message": problem}
	return take_next() if problem or _failures.has(to) else to


func note_failure(url: String, error: Dictionary) -> void:
	_failures[url] = error
	is_moving = is_moving or error.code != "unavailable"
	put_last(url)


func put_last(url: String) -> void:
	if url in _urls:
		_urls.erase(url)
		_urls.append(url)


## The world was reached, so the redirects that led to it were no circle.
func note_arrival() -> void:
	_redirects = 0
	_failures.clear()


## Returns the round's error. An error that a sidecar sent is preferred, since it says more than a
## missing answer.
func get_round_error() -> Dictionary:
	var messages := PackedStringArray()
	for error: Dictionary in _failures.values():
		if error.code != "unavailable":
			return error
		messages.append(error.message.strip_edges())
	return {"code": "unavailable", "message": " ".join(messages)}


## Resolving this name can take 20 s on Windows.
func _avoid_lookup(url: String) -> String:
	return url.replace("ws://localhost:", "ws://127.0.0.1:")
