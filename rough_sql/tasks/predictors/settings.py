"""The options of `predictors`."""

from rough_sql.tasks.settings import TableSettings


class PredictorsSettings(TableSettings):
    command = "predictors"
