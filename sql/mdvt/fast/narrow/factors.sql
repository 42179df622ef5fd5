{{ joins_as_written() }}
-- Eq. 16 and 17 for a batch of attributes. Each factor is a dot product of two rows of cells.sql, so
-- a pair stays one row, where the plain form makes a row for each of its attributes and values.
-- A large batch takes several queries, each for some `places`. They multiply in the order that one would.
{% from 'macros/packed.sql' import with_profiles %}
with step_{{ places.start }} as (
    select
        pairs.x, pairs.y, log_degree, {{ 'product' if places.start else 'cast(1 as double) as product' }}
{% for place in places %}
        , x.cell{{ place }} as x{{ place }}, y.cell{{ place }} as y{{ place }}
{% endfor %}
    from {{ with_profiles(pairs, pointers, scattered) }}
)
{% for place in places %}
{% set values = range(1, fields[place].size + 1) %}
{% set own_cells %}(select cell{% for v in values %}, p{{ v }}{% endfor %} from {{ cells }} where place = {{ place }}){% endset %}
{# Every twelfth step moves the product into the logarithm, long before it could underflow. #}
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
