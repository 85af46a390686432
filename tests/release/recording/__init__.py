"""Write the record of today's version from the product. `write_record.py` is the entry point."""
