"""Faces from phones: iFacialMocap and Live Link Face."""
