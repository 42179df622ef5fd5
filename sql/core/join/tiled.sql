-- Pairs in an order that keeps both sides' lookups within the processor's cache.
select x, y from {{ pairs }} as pairs {{ for_cache('x >> %d, y' % shift) }}
