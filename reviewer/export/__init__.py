"""Workbook, report and annotated copies. Whatever writes or parses here runs in a child process."""
