select * from {{ pairs }} as pairs where x % {{ parts }} = {{ part }}
