"""Phones, cars and players: folders that are kept filled."""
