"""The schedules of a diligence review. The workbook, the report and the calendar share their rows."""
