"""Two hands play a character's joints, a layer at a time, after Oore, Terzopoulos and Hinton."""
