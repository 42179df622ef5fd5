-- Eq. 21: the class R(x) of one row x is the rows that it is related to, itself among them.
select y as row_id from {{ relation }} as related where x = {{ row }}
