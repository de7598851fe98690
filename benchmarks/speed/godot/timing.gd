extends "res://scenario.gd"
## What the benchmarks share: a stopwatch, and the round trip to a bare echo server.

var _microseconds := {}
var _echo := WebSocketPeer.new()


func _connect_to_echo() -> void:
	_echo.connect_to_url(given.echo_url)
	while _echo.get_ready_state() != WebSocketPeer.STATE_OPEN:
		_echo.poll()
	_echo.set_no_delay(true)


func _time_echoes(texts: Array) -> void:
	for text: String in texts:
		_time("echo, spinning", _round_trip.bind(text.to_utf8_buffer(), 0))
	for text: String in texts:
		_time("echo, napping", _round_trip.bind(text.to_utf8_buffer(), 50))


func _round_trip(packet: PackedByteArray, nap_usec: int) -> void:
	_echo.send(packet)
	_echo.poll()
	while _echo.get_available_packet_count() == 0:
		if nap_usec:
			OS.delay_usec(nap_usec)
		_echo.poll()
	_echo.get_packet()


func _time(kind: String, work: Callable) -> int:
	var started := Time.get_ticks_usec()
	work.call()
	return _note(kind, Time.get_ticks_usec() - started)


func _note(kind: String, microseconds: int) -> int:
	_microseconds.get_or_add(kind, []).append(microseconds)
	return microseconds
