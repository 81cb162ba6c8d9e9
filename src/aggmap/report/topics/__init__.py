"""One module for each topic of the report, with its words, tables and figures."""
