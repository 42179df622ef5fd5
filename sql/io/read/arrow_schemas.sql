-- One Parquet file for each Arrow schema that the files carry.
select min(file_name) as file
from parquet_kv_metadata({{ files }})
where key = 'ARROW:schema'
group by value
order by file
