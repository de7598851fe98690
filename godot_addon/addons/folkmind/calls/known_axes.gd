extends RefCounted
## The game's feeling axes, as far as the addon has seen them. A failed read must have them too, or
## the game's [code].axes.anger[/code] would be a script error.

## By name: the baseline, or 0 if that is not known. Null before any are seen.
var _baselines: Variant = null


func note_definition(axes: Dictionary) -> void:
	_baselines = {}
	for axis: Variant in axes:
		var baseline: Variant = axes[axis].get("baseline") if axes[axis] is Dictionary else null
		_baselines[str(axis)] = float(baseline) if baseline is float or baseline is int else 0.0


func note_feelings(feelings: Dictionary) -> void:
	var before: Dictionary = _baselines if _baselines else {}
	_baselines = {}
	for axis: String in feelings.axes:
		_baselines[axis] = before.get(axis, 0.0)


func adapt(fallback: Dictionary) -> Dictionary:
	if _baselines != null:
		fallback.axes = _baselines.duplicate()
	return fallback
