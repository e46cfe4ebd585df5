"""The marionette in the editor: hands on its bars and strings, and the page of its strings."""
