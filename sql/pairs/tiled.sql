-- Pairs in an order that keeps both sides' lookups within the processor's cache.
select x, y from {{ pairs }} as pairs order by x >> 14, y
