"""The network's inputs: features of a well's own history, and of its peers."""
