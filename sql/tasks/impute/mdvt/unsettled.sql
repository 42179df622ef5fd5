-- The cells whose best score so far could still be reached by a value with this ceiling.
select row_id from {{ best }} as cells where best // {{ span }} <= {{ ceiling }}
