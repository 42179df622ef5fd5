-- One row per row: the probability of its own decision, and whether that is doubtful.
-- A `sampled` row comes with the verdict of the members that held it out. No member saw the
-- others, which take theirs from `unsampled`. A row with no decision has no verdict.
{% set concepts = range(1, doubtful_below | length + 1) %}
with sampled as (
    select
{% for name, cells in sampled.items() %}
        {# One long text is parsed far faster than as many constants. #}
        unnest(cast('{{ cells }}' as {{ 'double' if cells[0] is float else 'bigint' }}[])) as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
),

scored as (
    select coded.row_id, decision, own, likeliest, highest
    from {{ coded }} as coded
    left join sampled on sampled.row_id = coded.row_id
{% if unsampled %}
    where sampled.row_id is not null or decision < 1
    union all
    select
        coded.row_id,
        decision,
        round(case decision{% for c in concepts %} when {{ c }} then p{{ c }}{% endfor %} end, 9),
        case highest{% for c in concepts %} when p{{ c }} then {{ c }}{% endfor %} end,
        highest
    from (select *, greatest(p{{ concepts | join(', p') }}) as highest from {{ unsampled }} as unsampled) as unsampled
    inner join {{ coded }} as coded on coded.row_id = unsampled.row_id
    where decision > 0 and coded.row_id not in (select row_id from sampled)
{% endif %}
),

judged as (
    select
        *,
        -- There must also be one other decision that is more likely than not.
        own < case decision{% for limit in doubtful_below %} when {{ loop.index }} then {{ limit | literal }}{% endfor %} end
        and highest > 0.5 as doubtful
    from scored
)

select
    row_id,
    decision,
    case when doubtful then likeliest else decision end as suggested,
    own as probability,
    coalesce(doubtful, false) as doubtful
from judged
