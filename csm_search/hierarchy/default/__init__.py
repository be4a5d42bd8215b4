"""The default model of `classify`."""
