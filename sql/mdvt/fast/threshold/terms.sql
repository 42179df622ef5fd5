-- Eq. 20's two terms, over the contenders that were tried.
select min(highest), max(lowest) from {{ tried }} as tried
