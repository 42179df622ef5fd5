select * from {{ pairs }} as pairs where {{ side }} % {{ parts }} = {{ part }}
