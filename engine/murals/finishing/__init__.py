"""What follows a fill: finishes and recolouring."""
