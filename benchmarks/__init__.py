"""Speed, each figure beside a peer or a budget. Start with run.py."""
