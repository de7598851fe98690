extends RefCounted
## The addon's project settings, all under [code]folkmind/[/code].

const _Protocol := preload("generated/protocol.gd")

const PREFIX := "folkmind/"
const WORLD_PREFIX := "world/"
const _MILLISECONDS := "1,600000,1,or_greater,suffix:ms"

## Each setting's default, then its hint and hint string if it has them.
const _ADDON_SETTINGS := {
	"sidecar/executable": ["", PROPERTY_HINT_GLOBAL_FILE, ""],
	"sidecar/autostart": [true],
	"sidecar/second_instance": ["auto", PROPERTY_HINT_ENUM, "auto,separate,alert,error"],
	"sidecar/url": [""],
	"sidecar/token": ["", PROPERTY_HINT_PASSWORD, ""],
	"sidecar/trusted_certificate": ["", PROPERTY_HINT_FILE, "*.crt"],
	"sidecar/embedding_model": [""],
	"sidecar/tokenizer": ["", PROPERTY_HINT_GLOBAL_FILE, "*.json"],
	"model/name": [""],
	"model/url": [""],
	"model/provider": ["openai", PROPERTY_HINT_ENUM, "openai,anthropic"],
	"model/mode": ["", PROPERTY_HINT_ENUM_SUGGESTION, "decision,tools"],
	"model/timeout": [30, PROPERTY_HINT_RANGE, "1,600,1,or_greater,suffix:s"],
	"model/options": [""],
	"deadlines/read_ms": [250, PROPERTY_HINT_RANGE, _MILLISECONDS],
	"deadlines/write_ms": [5000, PROPERTY_HINT_RANGE, _MILLISECONDS],
	"deadlines/bulk_ms": [60000, PROPERTY_HINT_RANGE, _MILLISECONDS],
	"deadlines/start_ms": [20000, PROPERTY_HINT_RANGE, _MILLISECONDS],
	"queue/limit_mb": [64, PROPERTY_HINT_RANGE, "1,1024,1,or_greater,suffix:MiB"],
	"library/file": ["res://folkmind_library.tres", PROPERTY_HINT_FILE, "*.tres,*.res"],
	"world/name": ["default"],
}


## Makes the settings appear in the editor. Only those that differ from their default are saved.
static func register() -> void:
	var table := _table()
	for key: String in table:
		var path := PREFIX + key
		var row: Array = table[key]
		if not ProjectSettings.has_setting(path):
			ProjectSettings.set_setting(path, row[0])
		ProjectSettings.set_initial_value(path, row[0])
		ProjectSettings.set_as_basic(path, true)
		var property := {"name": path, "type": typeof(row[0])}
		if row.size() > 1:
			property.merge({"hint": row[1], "hint_string": row[2]})
		ProjectSettings.add_property_info(property)


static func get_value(key: String) -> Variant:
	if ProjectSettings.has_setting(PREFIX + key):
		return ProjectSettings.get_setting_with_override(PREFIX + key)
	return _table()[key][0]


## The environment variable if it is set, else the setting.
static func get_text(variable: String, key: String) -> String:
	var text := OS.get_environment(variable)
	return text if text else str(get_value(key))


static func get_data_folder() -> String:
	var folder := OS.get_environment("FOLKMIND_DATA")
	return ProjectSettings.globalize_path(folder if folder else "user://folkmind")


static func _table() -> Dictionary:
	var table := _ADDON_SETTINGS.duplicate()
	for key: String in _Protocol.WORLD_SETTINGS:
		table[WORLD_PREFIX + key] = _Protocol.WORLD_SETTINGS[key]
	return table
