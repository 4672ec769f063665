"""Users' tables: CSV, TSV, Parquet, LEAF folders and data frames."""
