-- The rows that agree with x wherever both are known, x among them. Every class is made of these.
-- `own` holds x's known codes, and `shared` counts the ones that the row has too.
select
    *,
    0{% for attribute, code in own.items() %} + cast(c{{ attribute }} = {{ code }} as int){% endfor %} as shared
from {{ coded }} as coded
where true
{% for attribute, code in own.items() %}
    and (c{{ attribute }} <= 0 or c{{ attribute }} = {{ code }})
{% endfor %}
