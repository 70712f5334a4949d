"""Finding damage: the detector, the wand and the crack tool."""
