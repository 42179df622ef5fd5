-- Contenders as they stand among the profiles.
select * exclude (class_id, highest, lowest) from {{ contenders }}
