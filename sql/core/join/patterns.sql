-- Every pattern of one group. Each bit of each digit is spread into a word of all ones or all zeros,
-- to be compared with planes.sql's 63 at a time. They are stored because the engine then knows
-- their range, and looks up the words of group_words.sql in an array.
select
    cast(id as int) as pattern
{% for digit in group %}
    {% set value = '(id // %d %% %d)' % (digit.stride, digit.buckets + 1) %}
    , -cast({{ value }} > 0 as bigint) as known{{ digit.field.attribute }}
    {% for bit in range(digit.buckets.bit_length()) %}
    , -(({{ value }} >> {{ bit }}) & 1) as p{{ digit.field.attribute }}_{{ bit }}
    {% endfor %}
{% endfor %}
from range({{ size }}) as numbers(id)
