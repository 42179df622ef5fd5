{# A seed for each random draw, so that no draw favours the rows of another. Any distinct numbers
   would do, but a change would change the rules that large tables get. #}
{% set CUTS_SEED, SAMPLE_SEED, MATCHES_SEED, DRAW_SEED, UNCOVERED_SEED, FOLDS_SEED = 2, 3, 4, 1, 5, 6 %}
