"""The puppet in the editor: the hands that play it, and the page that maps them."""
