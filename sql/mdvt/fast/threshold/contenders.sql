-- Eq. 20 without a pass over all pairs: the untried profiles that are likeliest to set one of its
-- terms. A profile's bounds can only move away from the best so far, so one beyond it never will.
-- With `profiles`, their columns are added.
with chosen as (
    select *
    from {{ bounds }} as bounds
    where class_id not in (select class_id from {{ tried }})
        and {{ 'highest < ' if term == 'first' else 'lowest > ' }}{{ best | literal }}
    order by {{ 'highest' if term == 'first' else 'lowest desc' }}, class_id
    limit {{ count }}
)

select * from chosen{{ ' inner join %s as profiles on profile = class_id' % profiles if profiles }}
