-- For each block and each pattern of one group, the profiles that tolerate the whole pattern.
select
    d1.block * {{ patterns }}
    {% for digit in group %} + (d{{ loop.index }}.slot - {{ first_slots[digit] }}) * {{ digit.stride }}{% endfor %} as place,
    {% for digit in group %}{{ ' & ' if not loop.first }}d{{ loop.index }}.word{% endfor %} as word
{% for digit in group %}
{{ 'from' if loop.first else 'inner join' }} (
    select * from {{ digit_words }}
    where slot between {{ first_slots[digit] }} and {{ first_slots[digit] + digit.buckets }}
) as d{{ loop.index }} {{ 'on d%d.block = d1.block' % loop.index if not loop.first }}
{% endfor %}
