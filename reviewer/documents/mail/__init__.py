"""Reads e-mails, and lists their attachments."""
