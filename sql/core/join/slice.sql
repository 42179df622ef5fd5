-- One of several even slices of some pairs or profiles.
select * from {{ rowset }} as whole{{ ' where %s %% %d = %d' % (by, slices, number) if slices > 1 }}
