"""Learning a rule set from a table."""

from rough_sql.settings import task
from rough_sql.tasks.rules.decoding import decoded, with_baseline
from rough_sql.tasks.rules.methods import fit, rule_table
from rough_sql.tasks.rules.result import Rules
from rough_sql.tasks.rules.settings import RulesSettings


@task(RulesSettings)
def rules(settings: RulesSettings) -> Rules:
    """Find a short list of weighted rules that predict, or MLEM2's exact description of the table.

    >>> table = {"fever": [39.5, 38.5, 36.5] * 10, "flu": ["yes", "yes", "no"] * 10}
    >>> rules(table, decision="flu").frame["text"].to_list()
    ['if fever <= 37.5 then flu = no']
    >>> rules(table, decision="flu", method="mlem2").frame["text"].to_list()
    ['if fever > 37.5 then flu = yes', 'if fever <= 37.5 then flu = no']
    """
    table = rule_table(settings.load())
    with table.engine.scratch():
        fitted = fit(table, settings, assess=True)
        model = with_baseline(decoded(fitted), table)
        return Rules(model, fitted.table.notices, table.source.paths)
