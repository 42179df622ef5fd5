-- One row per pattern of missing cells in a few columns: its rows, then a flag for each column.
select count(*) as weight{% for column in columns %}, c{{ column.index }} = 0{% endfor %}

from {{ coded }} as coded
group by all
