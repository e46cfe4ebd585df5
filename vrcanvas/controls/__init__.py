"""What hands and keys give the studio, and the values that they adjust."""
