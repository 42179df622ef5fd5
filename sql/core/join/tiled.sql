-- Pairs by bands of neighbouring xs, which keeps both sides' lookups in the processor's cache.
select x, y from {{ pairs }} as pairs {{ for_cache('x >> %d, y' % band_bits) }}
