// What is timed. Each job runs on its files, and on the same shapes at a hundredth of the size.

const PLAY_COLUMNS = ["home_won", "home_win_prob", "game_id"];

/** The goal for baseline time ÷ page time, and the baseline's arguments: outcome, forecasts, cluster, forecaster. */
export const HEADLINE = {
  "tournament.csv": { goal: 2, columns: ["outcome", "forecast", "question", "forecaster"] },
  "wide.csv": { goal: 1, columns: PLAY_COLUMNS },
  "ticks.csv": { goal: 3, columns: ["home_won", "model_prob,market_prob", "game_id"] },
  "precise.csv": { goal: 3, columns: PLAY_COLUMNS },
  "plays.csv": { goal: 4, columns: PLAY_COLUMNS },
  "plays.csv.gz": { goal: 4, columns: PLAY_COLUMNS },
  "scores.csv": { goal: 40, columns: ["y_true", "y_prob"] },
  "plays.parquet": { goal: 5, columns: PLAY_COLUMNS },
};

const createGrowthPair = (files, spec) => [
  { files: files.map((file) => `medium-${file}`), spec },
  { files, spec },
];

/** A job, and the same with ten times the work. */
export const GROWTH = {
  rows: [{ files: ["plays.csv"] }, { files: ["tenfold.csv"] }],
  "resamples in 60 groups": [2000, 20_000].map((resamples) => ({
    files: ["tenth.csv"],
    spec: { by: ["minute"], resamples },
  })),
  "rows of a guessed join": createGrowthPair(["unresolved.csv", "results.csv"]),
  columns: createGrowthPair(["columns.csv"]),
  "isotonic periods and their rows": createGrowthPair(["periods.csv"], { recalibrate: "isotonic" }),
  forecasters: createGrowthPair(["tournament.csv"]),
};

/** The tab and the button that saves each export of tenth.csv, and the command's flag for it. */
export const EXPORTS = {
  "rows as CSV": { view: "data", button: "Download as CSV: The file" },
  "recalibrated rows": { view: "recalibration", button: "Download the rows", flag: "--write-rows" },
  PNG: { view: "publish", button: "Chart as PNG" },
  SVG: { view: "publish", button: "Chart as SVG", flag: "--svg" },
  HTML: { view: "publish", button: "Report as HTML", flag: "--html" },
};

export const CHANGES = {
  "20 bins": { spec: { bins: 20 } },
  "another seed": { spec: { seed: 2 } },
  "percentile intervals": { spec: { intervals: "percentile" } },
  "breakdown by minute": { spec: { by: ["minute"] }, view: "breakdown" },
};

const plays = ["plays.csv"];

export const JOBS = {
  "2.4 million plays": { files: plays },
  "shuffled rows": { files: ["shuffled.csv"] },
  "text ids": { files: ["text-ids.csv"] },
  "quoted cells, CRLF": { files: ["quoted.csv"] },
  "semicolons, decimal commas": { files: ["european.csv"] },
  "UTF-16": { files: ["utf-16.csv"] },
  gzip: { files: ["plays.csv.gz"] },
  zip: { files: ["plays.zip"] },
  "xlsx, 240,000 rows": { files: ["tenth.xlsx"] },
  Parquet: { files: ["plays.parquet"] },
  "JSON Lines, 240,000 rows": { files: ["tenth.jsonl"] },
  "100 columns, 240,000 rows": { files: ["wide.csv"] },
  "20 forecasters, 240,000 rows": { files: ["forecasters.csv"] },
  "long format, a million rows": { files: ["long.csv"] },
  "10,000 forecasters": { files: ["tournament.csv"] },
  "three outcomes, a million rows": { files: ["matches.csv"] },
  "duration weights, 700,000 rows": { files: ["updates.csv"] },
  "horizon and consensus": { files: ["updates.csv"], spec: { horizon: "7 days", consensus: "median" } },
  "lead time": { files: ["updates.csv"], spec: { views: ["lead-time"] }, view: "lead-time" },
  "full-precision forecasts": { files: ["precise.csv"] },
  "a million clusters": { files: ["clusters.csv"] },
  "weights, a million rows": { files: ["dated.csv"], spec: { weight: "stake" } },
  formulas: {
    files: plays,
    spec: { forecast: ["1 - home_win_prob"], outcome: "home_won == 0", where: "minute > 5" },
  },
  join: { files: ["unresolved.csv", "results.csv"] },
  "reference with a lag": { files: plays, spec: { lag: "7 days" } },
  "percentile intervals": { files: plays, spec: { intervals: "percentile" } },
  "CORP and curves": { files: plays, spec: { views: ["curves"] }, view: "diagnostics" },
  "breakdown by minute": { files: plays, spec: { by: ["minute"] }, view: "breakdown" },
  "recalibration, 1,000 periods": {
    files: ["dated.csv"],
    spec: { recalibrate: "isotonic" },
    view: "recalibration",
  },
  "an article": { files: ["plays.csv", "article.md"] },
  "a claim that differs": { files: plays, spec: { claim: ["brier=0.2345"] } },
};
