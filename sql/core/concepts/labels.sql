-- Each decision's code, and its value in the column's own type.
select code, cast(label as {{ decision.type }}) as label from {{ values }} where attribute = {{ decision.index }}
