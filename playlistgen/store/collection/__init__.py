"""The songs as a collection: finding and sorting them, their corrections, their stars and their earlier history."""
