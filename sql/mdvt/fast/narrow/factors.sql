{{ joins_as_written() }}
-- Eq. 16 and 17 for a batch of attributes. Each factor is the sum over v of
-- p(x,b,v) * p(y,b,v). The product goes into a logarithm before it can underflow.
-- It may take several queries, each for some places; they multiply in the same order as one would.
with step_{{ places.start }} as (
    select
        pairs.x, pairs.y, log_degree, {{ 'product' if places.start else 'cast(1 as double) as product' }}
{% for place in places %}
        , x.cell{{ place }} as x{{ place }}, y.cell{{ place }} as y{{ place }}
{% endfor %}
    from {{ pairs }} as pairs
    inner join {{ pointers }} as x on x.profile = pairs.x
    inner join {{ pointers }} as y on y.profile = pairs.y
)
{% for place in places %}
{% set values = range(1, fields[place].size + 1) %}
{% set own_cells %}(select cell{% for v in values %}, p{{ v }}{% endfor %} from {{ cells }} where place = {{ place }}){% endset %}
{% set folds = place and place % 12 == 0 %}

, step_{{ place + 1 }} as (
    select
        step.x, step.y,
        log_degree{{ ' + ln(product) as log_degree' if folds }},
        {{ 'product * ' if not folds }}({% for v in values %}{{ ' + ' if not loop.first }}x.p{{ v }} * y.p{{ v }}{% endfor %}) as product
        {% for later in range(place + 1, places.stop) %}, x{{ later }}, y{{ later }}{% endfor %}

    from step_{{ place }} as step
    inner join {{ own_cells }} as x on x.cell = x{{ place }}
    inner join {{ own_cells }} as y on y.cell = y{{ place }}
)
{% endfor %}

select x, y, log_degree{{ ' + ln(product) as log_degree' if places.stop == attributes else ', product' }}
from step_{{ places.stop }}
