-- Each concept's label, in the type that the decision had.
select concept, cast(label as {{ type }}) as label from {{ labels }} as labels
