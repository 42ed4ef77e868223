"""The Outlook: each well's future."""
