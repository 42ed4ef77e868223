"""The Textual app, and in `report` the tables and charts that the CLI prints too."""
