"""Secondary motion: joints that swing on springs, and joints that follow others."""
