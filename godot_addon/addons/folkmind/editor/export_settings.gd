@tool
extends RefCounted
## The addon's settings as one export sees them. Godot packs the editor's live settings, so they
## are changed for the length of the export.

const _Settings := preload("../settings.gd")

var _features: PackedStringArray
var _originals := {}


func _init(features: PackedStringArray) -> void:
	_features = features


## Uses the override for a feature of the export, if there is one: [code]sidecar/url.web[/code].
func get_text(key: String) -> String:
	for path in _list_overrides(key):
		for feature in path.split(".").slice(1):
			if feature in _features:
				return str(ProjectSettings.get_setting(path))
	return str(ProjectSettings.get_setting(_Settings.PREFIX + key, ""))


## Replaces its overrides too, so that a value meant for another build is not packed.
func replace(key: String, text: String) -> void:
	for path in _list_overrides(key) + PackedStringArray([_Settings.PREFIX + key]):
		if ProjectSettings.get_setting(path, text) != text:
			_originals.get_or_add(path, ProjectSettings.get_setting(path))
			ProjectSettings.set_setting(path, text)


func restore() -> void:
	for path: String in _originals:
		ProjectSettings.set_setting(path, _originals[path])
	_originals.clear()


func _list_overrides(key: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for property in ProjectSettings.get_property_list():
		if property.name.begins_with(_Settings.PREFIX + key + "."):
			paths.append(property.name)
	return paths
