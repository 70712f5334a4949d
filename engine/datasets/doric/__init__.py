"""Doric temples: designed by rule, ruined by gravity, and rendered in a landscape."""
