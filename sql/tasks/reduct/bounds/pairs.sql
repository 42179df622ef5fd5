-- Each wanted pair once. A conflict may also be a probe's pair.
select distinct x, y from {{ wanted }} as wanted
