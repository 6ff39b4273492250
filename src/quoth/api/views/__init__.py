"""What each read shows, to an audience that the gate has cleared."""
