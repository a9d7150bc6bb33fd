"""Sound: decoding it, describing it and playing it."""
