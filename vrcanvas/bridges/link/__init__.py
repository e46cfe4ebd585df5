"""The link between a stage and its players and screens on other machines. See docs/company.md."""
