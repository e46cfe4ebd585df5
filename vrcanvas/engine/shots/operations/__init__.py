"""Every edit to shots. Each is one undo step; those of one `group` in a row share one."""
