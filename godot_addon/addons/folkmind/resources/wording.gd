@tool
extends RefCounted
## Fills in authored texts, in the language that is being played.

## The key in a memory's metadata under which its text and arguments are kept, untranslated.
const TEMPLATE := "folkmind"
## The key for a hash of the content that was made from them. It shows if the game has edited that.
const HASH := "folkmind_hash"

static var _crypto := Crypto.new()
static var _placeholder := RegEx.create_from_string("\\{([^{}\\s]+)\\}")
static var _temporary_ending := RegEx.create_from_string("#[0-9a-f]{12}$")


## It makes one pass, so braces in an argument stay as they are.
static func fill(text: String, arguments: Dictionary) -> String:
	var filled := ""
	var done := 0
	for found in _placeholder.search_all(text):
		var value: Variant = arguments.get(found.get_string(1), found.get_string())
		filled += text.substr(done, found.get_start() - done) + str(value)
		done = found.get_end()
	return filled + text.substr(done)


## The arguments are translated too. [param finished] has those that are translated already.
static func translate(text: String, arguments: Dictionary, finished := {}) -> String:
	var shown := finished.duplicate()
	for key: String in arguments:
		var value: Variant = arguments[key]
		shown[key] = TranslationServer.translate(plain_name(value)) if value is String else value
	return fill(TranslationServer.translate(text), shown)


static func list_placeholders(text: String) -> PackedStringArray:
	var names := PackedStringArray()
	for found in _placeholder.search_all(text):
		if found.get_string(1) not in names:
			names.append(found.get_string(1))
	return names


## The ending is random, since other characters remember those of earlier runs by their names.
static func make_unique_name(name: String) -> String:
	return "%s#%s" % [plain_name(name), _crypto.generate_random_bytes(6).hex_encode()]


static func plain_name(name: String) -> String:
	return _temporary_ending.sub(name, "")
