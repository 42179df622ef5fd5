-- Pairs by bands of neighbouring xs, which keeps both sides' lookups in the processor's cache.
select x, y from {{ pairs }} as pairs
-- This order changes no result, but lets later lookups stay in the processor's cache.
order by x >> {{ band_bits }}, y
