"""Decline curve mathematics. It knows no database."""
