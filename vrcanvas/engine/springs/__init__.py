"""Springs on the stage and in exports. `motion.springs` has their physics."""
