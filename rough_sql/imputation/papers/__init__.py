"""The two published imputers: Nelwamondo and Marwala's Algorithm 1, and MDVT's probabilities."""

from rough_sql.imputation.papers.mdvt import mdvt_candidates
from rough_sql.imputation.papers.rough import rough_candidates

__all__ = ["mdvt_candidates", "rough_candidates"]
