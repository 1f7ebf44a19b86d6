"""Write the simulated benchmark files into a directory.

    workloads.py DIRECTORY NAME...

A name that starts with `medium-` or `small-` is the same shape at a tenth or a hundredth of the size.
"""

import gzip
import sys
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit
from scipy.stats import norm

Random = np.random.Generator
FIRST_DAY = np.datetime64("2015-09-01")


def simulate_games(rng: Random, count: int, mean_rows: int) -> pl.DataFrame:
    """Games whose lead is a random walk, so that `truth` is calibrated by construction."""
    rows = rng.integers(int(mean_rows * 0.75), int(mean_rows * 1.25) + 1, count)
    game = np.repeat(np.arange(count), rows)
    first = np.cumsum(rows) - rows
    step = np.arange(rows.sum()) - first[game]
    edge = rng.normal(0.35, 0.8, count)
    move = rng.normal(edge[game] / rows[game], 1 / np.sqrt(rows[game]))
    before = np.cumsum(move) - move
    lead = before - before[first][game]
    remaining = 1 - step / rows[game]
    won = np.add.reduceat(move, first) > 0
    day = FIRST_DAY + np.sort(rng.integers(0, 3700, count))
    return pl.DataFrame(
        {
            "game_id": 400_000_000 + game,
            "date": day[game],
            "quarter": (4 * (1 - remaining)).astype(int) + 1,
            "minute": (60 * (1 - remaining)).astype(int) + 1,
            "truth": norm.cdf((lead + edge[game] * remaining) / np.sqrt(remaining)),
            "home_won": won[game].astype(int),
        }
    )


def add_forecasts(rng: Random, table: pl.DataFrame, digits: int = 4, **noises: float) -> pl.DataFrame:
    """Replaces `truth` with one column per entry of `noises`, each with that standard deviation of probit noise."""
    z = norm.ppf(table["truth"].to_numpy().clip(1e-9, 1 - 1e-9))
    forecasts = {name: norm.cdf(z + rng.normal(0, noise, len(z))) for name, noise in noises.items()}
    return table.with_columns(**{name: p.round(digits) for name, p in forecasts.items()}).drop("truth")


def simulate_plays(rng: Random, scale: float) -> pl.DataFrame:
    return add_forecasts(rng, simulate_games(rng, int(14_100 * scale), 170), home_win_prob=0.1)


def simulate_ticks(rng: Random, _: float) -> pl.DataFrame:
    return add_forecasts(rng, simulate_games(rng, 178, 154), model_prob=0.4, market_prob=0.05)


def simulate_scores(rng: Random, scale: float) -> pl.DataFrame:
    p = rng.beta(1.2, 3, int(1_000_000 * scale))
    return pl.DataFrame({"y_prob": p, "y_true": (rng.random(len(p)) < p**1.1).astype(int)})


def simulate_dated(rng: Random, scale: float, day_count: int = 1000) -> pl.DataFrame:
    table = simulate_scores(rng, scale)
    days, weights = rng.integers(0, day_count, table.height), rng.gamma(2, 1, table.height)
    return table.with_columns(date=FIRST_DAY + days, stake=weights.round(2) + 1)


def simulate_text_ids(rng: Random, scale: float) -> pl.DataFrame:
    return simulate_plays(rng, scale).with_columns(game_id=pl.format("college-football/game-{}", "game_id"))


def simulate_wide(rng: Random, scale: float, unused_count: int = 100) -> pl.DataFrame:
    """The unused columns are decimals, integers, names and labels in turn."""
    table = simulate_plays(rng, scale / 10)
    pools = [None, np.arange(2, 99), np.array([f"Player {n}" for n in range(2000)]), ["pass", "run", "punt", "NA"]]

    def draw_column(index: int) -> np.ndarray:
        pool = pools[index % 4]
        return rng.normal(0, 5, table.height).round(6) if pool is None else rng.choice(pool, table.height)

    return table.with_columns(**{f"detail_{index}": draw_column(index) for index in range(unused_count)})


def simulate_precise(rng: Random, scale: float) -> pl.DataFrame:
    table = simulate_games(rng, int(14_100 * scale), 170).rename({"truth": "home_win_prob"})
    return table.with_columns(game_id=pl.format("{}_AWAY_HOME", "game_id")).sample(fraction=1, shuffle=True, seed=1)


def simulate_tournament(rng: Random, scale: float) -> pl.DataFrame:
    """Each forecaster answers 50 of 2,000 questions, with log-odds noise of its own size."""
    log_odds = rng.normal(-0.4, 1.6, 2000)
    outcomes = (rng.random(2000) < expit(log_odds)).astype(int)
    questions = np.array([rng.choice(2000, 50, replace=False) for _ in range(int(10_000 * scale))])
    noise = rng.normal(0, rng.uniform(0.2, 1.5, (len(questions), 1)), questions.shape)
    return pl.DataFrame(
        {
            "question": [f"q{question}" for question in questions.flat],
            "forecaster": np.repeat([f"user{index}" for index in range(len(questions))], 50),
            "forecast": expit(log_odds[questions] + noise).round(2).clip(0.01, 0.99).ravel(),
            "outcome": outcomes[questions].ravel(),
        }
    )


def simulate_updates(rng: Random, scale: float) -> pl.DataFrame:
    """Five forecasters update each question at their own times in the 60 days before it closes."""
    table = simulate_long(rng, scale).with_columns(close_date=pl.col("date").max().over("game_id") + pl.duration(days=2))
    return table.sample(fraction=0.7, seed=1)


def simulate_matches(rng: Random, scale: float) -> pl.DataFrame:
    chances = rng.dirichlet([4, 3, 3], int(1_000_000 * scale))
    results = (rng.random((len(chances), 1)) > chances.cumsum(1)).sum(1).clip(0, 2)
    table = pl.DataFrame(chances.round(4), schema=["p_home", "p_draw", "p_away"])
    return table.with_columns(result=np.array(["home", "draw", "away"])[results])


def simulate_forecasters(rng: Random, scale: float) -> pl.DataFrame:
    noises = {f"model_{n}_prob": 0.05 * n for n in range(1, 21)}
    return add_forecasts(rng, simulate_games(rng, int(1_410 * scale), 170), **noises)


def simulate_long(rng: Random, scale: float) -> pl.DataFrame:
    table = add_forecasts(rng, simulate_games(rng, int(10_000 * scale), 20), a=0.1, b=0.2, c=0.3, d=0.4, e=0.5)
    table = table.with_columns(pl.col("date") + pl.duration(days="minute")).drop("quarter", "minute")
    return table.unpivot(list("abcde"), index=["game_id", "date", "home_won"], variable_name="model", value_name="prob")


def simulate_clusters(rng: Random, scale: float) -> pl.DataFrame:
    return add_forecasts(rng, simulate_games(rng, int(1_000_000 * scale), 3), home_win_prob=0.1)


SHAPES = {
    "plays": simulate_plays,
    "scores": simulate_scores,
    "ticks": simulate_ticks,
    "tenfold": lambda rng, scale: simulate_plays(rng, 10 * scale),
    "tenth": lambda rng, scale: simulate_plays(rng, scale / 10),
    "shuffled": lambda rng, scale: simulate_plays(rng, scale).sample(fraction=1, shuffle=True, seed=1),
    "text-ids": simulate_text_ids,
    "quoted": simulate_plays,
    "european": simulate_plays,
    "utf-16": simulate_plays,
    "wide": simulate_wide,
    "forecasters": simulate_forecasters,
    "long": simulate_long,
    "precise": simulate_precise,
    "tournament": simulate_tournament,
    "updates": simulate_updates,
    "matches": simulate_matches,
    "columns": lambda rng, scale: simulate_wide(rng, 0.05, int(1000 * scale)),
    "clusters": simulate_clusters,
    "dated": simulate_dated,
    "periods": lambda rng, scale: simulate_dated(rng, 0.3 * scale, int(3000 * scale)),
    "unresolved": lambda rng, scale: simulate_plays(rng, scale).drop("home_won"),
    "results": lambda rng, scale: simulate_plays(rng, scale).select("game_id", "home_won").unique(maintain_order=True),
}

ARTICLE = "# Simulated results\n\nThe model had a Brier score of 0.142, a log loss of 0.43 and an AUROC of 0.88.\n"

SCALES = {"small-": 0.01, "medium-": 0.1, "": 1}

TABLE_WRITERS = {
    "xlsx": pl.DataFrame.write_excel,
    "parquet": pl.DataFrame.write_parquet,
    "jsonl": pl.DataFrame.write_ndjson,
}

DIALECTS = {
    "quoted": {"quote_style": "always", "line_terminator": "\r\n"},
    "european": {"separator": ";", "decimal_comma": True, "date_format": "%d.%m.%Y"},
}


def write_workload(path: Path) -> None:
    if path.suffix == ".md":
        path.write_text(ARTICLE)
        return
    prefix = next(prefix for prefix in SCALES if path.name.startswith(prefix))
    shape, extension = path.name.removeprefix(prefix).split(".", 1)
    table = SHAPES[shape](np.random.default_rng(1), SCALES[prefix])
    if extension in TABLE_WRITERS:
        TABLE_WRITERS[extension](table, path)
        return
    text = table.write_csv(**DIALECTS.get(shape, {})).encode("utf-16" if shape == "utf-16" else "utf-8")
    if extension == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(f"{shape}.csv", text)
    else:
        path.write_bytes(gzip.compress(text, 6) if extension == "csv.gz" else text)


if __name__ == "__main__":
    for name in sys.argv[2:]:
        write_workload(Path(sys.argv[1]) / name)
