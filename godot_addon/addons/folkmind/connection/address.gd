extends RefCounted
## Says where a manager's sidecar is. The game starts it, or it is at given URLs, or the game has
## not said yet.

const _Address := preload("address.gd")
const _Settings := preload("../settings.gd")

## Whether the game starts the sidecar itself.
var is_own := false
var urls := PackedStringArray()
var token := ""


static func from_settings() -> _Address:
	var address := new()
	address.point_at(
		_Settings.get_text("FOLKMIND_URL", "sidecar/url"),
		_Settings.get_text("FOLKMIND_TOKEN", "sidecar/token")
	)
	var can_start := not (OS.has_feature("web") or OS.has_feature("mobile"))
	var may_start: bool = _Settings.get_value("sidecar/autostart")
	address.is_own = address.urls.is_empty() and can_start and may_start
	return address


## Returns options that trust only the certificates in a file, or null if it has none.
static func load_trust(path: String) -> TLSOptions:
	var text := FileAccess.get_file_as_string(path) if FileAccess.file_exists(path) else ""
	var certificate := X509Certificate.new()
	if "-----BEGIN CERTIFICATE-----" in text and certificate.load_from_string(text) == OK:
		return TLSOptions.client(certificate)
	return null


static func is_loopback(url: String) -> bool:
	var authority := url.get_slice("://", 1).get_slice("/", 0)
	var host := authority.get_slice(":", 0)
	if "@" in authority:
		return false
	if host == "localhost" or authority.begins_with("[::1]"):
		return true
	return host.begins_with("127.") and host.is_valid_ip_address()


## [param given] is an array of URLs, or one text with commas between them.
func point_at(given: Variant, new_token: String) -> void:
	token = new_token
	urls = PackedStringArray()
	var is_list := given is Array or given is PackedStringArray
	for url: Variant in given if is_list else str(given).split(","):
		if str(url).strip_edges():
			urls.append(str(url).strip_edges())


func with_token(new_token: String) -> _Address:
	var copy := new()
	copy.is_own = is_own
	copy.point_at(urls, new_token)
	return copy


## Whether the game still has to call [code]use_server[/code].
func is_pending() -> bool:
	return not is_own and urls.is_empty()


func is_on_this_machine() -> bool:
	return not is_pending() and Array(urls).all(is_loopback)


## A hosted world and a local world are different worlds, even if they have the same name.
func identify(world: String) -> String:
	return ("own/" if is_own else "given/") + world
