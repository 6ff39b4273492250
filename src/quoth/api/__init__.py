"""What every way in calls: `Store` and `Space`, and the table of their operations."""
