-- What tells this database from any other, whatever its URL. A replica has its primary's.
select system_identifier || '/' || current_database()
from pg_control_system()
