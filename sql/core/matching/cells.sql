-- One row per cell of some profiles, with each profile in the place of a row.
{% from 'macros/cells.sql' import profile_cells %}
select profile as row_id, attribute, code from {{ profile_cells(profiles, ['profile'], fields) }} as cells
