"""The guide: a pull on a limb, and a motion graph that answers it."""
