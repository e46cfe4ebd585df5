"""The toolkit that every panel is made with: Dear ImGui, worked by a seat's hands."""
