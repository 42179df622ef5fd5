-- One of several even parts of some pairs.
select * from {{ pairs }} as pairs where {{ side }} % {{ parts }} = {{ part }}
