-- The rows that agree with x wherever both are known, x among them. Every class is made of these.
-- `own` holds x's known codes, and `shared` counts the ones that the row has too.
-- Planning grows with the square of the number of filters, so a wide table's others share one.
{% set most_filters = 100 %}
{% set agreements = [] %}
{% for attribute, code in own.items() %}
    {% set _ = agreements.append('(c%d <= 0 or c%d = %d)' % (attribute, attribute, code)) %}
{% endfor %}
select
    *,
    cast(list_sum([0{% for attribute, code in own.items() %}, cast(c{{ attribute }} = {{ code }} as int){% endfor %}]) as int) as shared
from {{ coded }} as coded
where least(true{% for agrees in agreements[most_filters:] %}, {{ agrees }}{% endfor %})
{% for agrees in agreements[:most_filters] %}
    and {{ agrees }}
{% endfor %}
