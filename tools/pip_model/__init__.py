"""Pip, the built-in character, modelled in a T-pose: Z up, facing −Y, with +X to Pip's left."""
