"""The user's own trackers, gloves and mocap, as hands, performers and controls."""
