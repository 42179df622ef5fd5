-- Eq. 19: the relation is the pairs with P(x,y) >= the threshold, and each row's pair with itself.
-- `cut` is the threshold's logarithm, lowered a little so that rounding cannot lose a tie.
select x, y from {{ degrees }} as degrees where log_degree >= {{ cut | literal }}
union
select row_id, row_id from {{ rows }} as everyone
