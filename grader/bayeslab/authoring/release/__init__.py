"""What is handed out or uploaded: `bayeslab release`."""
