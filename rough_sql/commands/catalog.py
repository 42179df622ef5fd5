"""The commands that can be steps of a job, by their names."""

from rough_sql.commands.analyze import analyze, pairs
from rough_sql.commands.compare import evaluate_relations
from rough_sql.commands.explain import explain, report
from rough_sql.commands.framework import command, table_command
from rough_sql.commands.impute import evaluate_imputers, impute
from rough_sql.commands.query import query
from rough_sql.commands.reduct import reduct
from rough_sql.commands.rules import classify, evaluate_rules, rules
from rough_sql.options import BATCH_OPTIONS

COMMANDS = {
    "analyze": table_command(analyze),
    "pairs": table_command(pairs),
    "impute": table_command(impute, unread_with="model"),
    "reduct": table_command(reduct),
    "rules": table_command(rules),
    "classify": table_command(classify, reads_itself=BATCH_OPTIONS),
    "explain": table_command(explain, reads_results=True),
    "report": table_command(report),
    "query": command(query),
    "evaluate relations": table_command(evaluate_relations),
    "evaluate imputers": table_command(evaluate_imputers),
    "evaluate rules": table_command(evaluate_rules),
}
