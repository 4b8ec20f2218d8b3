"""The roles' demo world: a small town with roads, lights, cars and a scripted player."""
