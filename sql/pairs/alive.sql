-- The profiles whose prefix reached some block.
select * from {{ xs }} as xs where path >> {{ shift }} in (select prefix from {{ reached }})
