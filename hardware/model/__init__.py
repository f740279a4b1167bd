"""The whole box in 3D, with its bought parts, and the order in which it goes together."""
