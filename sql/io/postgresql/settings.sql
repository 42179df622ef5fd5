-- For this transaction: spell each value in one exact way, and scan a table from its first row.
select
    set_config('standard_conforming_strings', 'on', true),
    set_config('client_encoding', 'UTF8', true),
    set_config('client_min_messages', 'error', true),
    set_config('DateStyle', 'ISO', true),
    set_config('IntervalStyle', 'postgres', true),
    set_config('bytea_output', 'hex', true),
    set_config('extra_float_digits', '3', true),
    set_config('synchronize_seqscans', 'off', true)
{% if in_stored_order %}
    , set_config('max_parallel_workers_per_gather', '0', true)
{% endif %}
