"""The text formats that declare their columns: ARFF, KEEL, RSES and LERS."""
