{{ joins_as_written() }}
{{ filters_as_written() }}
-- The pairs x > y that the words' bits stand for. A word's 63 bits are read as 7 pieces of 9,
-- through a table of the bits that each of the 512 possible pieces has set.
with ninths as (
    select cast(id * 9 as int) as shift, cast(511 as bigint) << (id * 9) as mask from range(7) as ninths(id)
),

set_bits as (
    select pieces.id as piece, cast(bits.id as int) as bit
    from range(512) as pieces(id)
    cross join range(9) as bits(id)
    where ((pieces.id >> bits.id) & 1) = 1
),

pieces as (
    select x, first_y + shift as first_y, (word >> shift) & 511 as piece
    from {{ words }} as words
    cross join ninths
    where (word & mask) != 0
)

select x, first_y + bit as y
from pieces
inner join set_bits on set_bits.piece = pieces.piece
where x > first_y + bit
