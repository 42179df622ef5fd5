-- The profiles whose floor does not rule out that ln P(x,x) is as low as `level`.
select profile, log_agreement from {{ floors }} as floors where log_floor <= {{ level | literal }}
