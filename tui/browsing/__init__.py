"""What the app knows of the open field, and how a filter chooses from it. No Textual."""
