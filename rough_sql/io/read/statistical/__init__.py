"""The files of SPSS, Stata and SAS."""
