def private_home(folder):
    """Variables that keep Godot's settings, caches and `user://` out of the real home folder."""
    names = ("HOME", "APPDATA", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
    return dict.fromkeys(names, str(folder / "home"))
