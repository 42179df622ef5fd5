-- Eq. 15 for `impute --method mdvt`, which fills every missing cell of a table but needs only the
-- likeliest value. The weight k(b,v) * (k(b,v) + the sum of C(a,a(x),b,v)) is split among a row's
-- patterns, stays an integer so that ties are exact, and skips the values that cannot win.
-- Pattern -1 is one that every row has. Place 0 holds the total over all values.
with weights as (
    select pattern, place, may_win, sum(k * together) as weight
    from {{ digits }} as digits
    inner join {{ cooccurrences }} as counts on a = digits.attribute and u = digits.code
    inner join {{ choices }} as choices on choices.code = v
    where b = {{ attribute }}
    group by pattern, place, may_win

    union all

    select -1, place, may_win, k * k from {{ choices }} as choices
)

select pattern, place, cast(weight as bigint) as weight from weights {{ 'where may_win' if not audit }}
union all
select pattern, 0, cast(sum(weight) as bigint) from weights group by pattern
