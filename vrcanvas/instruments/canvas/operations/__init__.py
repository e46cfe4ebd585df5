"""The canvas's edits. Each is one undo step; those given the same `group` in a row share one."""
