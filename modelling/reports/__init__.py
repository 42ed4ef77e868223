"""What users ask for. Each report is a view of the Field and the Outlook."""
