-- For SQLite: the kinds of cell in each column. A long integer is one that a double would round.
select
{% for name in names %}
    group_concat(distinct case
        when typeof({{ name | identifier }}) = 'integer'
            and {{ name | identifier }} not between -{{ 2 ** 53 }} and {{ 2 ** 53 }} then 'long'
        else typeof({{ name | identifier }})
    end){{ ',' if not loop.last }}
{% endfor %}
from {{ rows }}
