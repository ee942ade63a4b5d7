"""What is handed out to students or uploaded to a platform."""
