"""Light, typed records of what a config asks for."""
