-- Each concept's label, from a source that has a row for each concept.
select row_id as concept, s0 as label from {{ rows }} as typed
