"""Frame to marks, which the screen and every export draw alike."""
