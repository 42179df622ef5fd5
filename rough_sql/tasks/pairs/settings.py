"""The options of `pairs`."""

from rough_sql.tasks.settings import RelationSettings


class PairsSettings(RelationSettings):
    command = "pairs"
