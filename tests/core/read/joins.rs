//! Joins on keys with different names or spellings, and stacking of files whose columns differ. All simulated.

use forecheck::analyze;
use forecheck_schema::{ErrorKind, Report, Result, Spec, calendar, spec::DateOrder};
use forecheck_table::{Files, formula::TableView};
use serde_json::{Value, json};

use super::format_table;
use crate::common::{assert_near, get_error_kind, has_note, parse_spec};

const TEAMS: [&str; 8] = ["ATL", "BOS", "CHI", "DEN", "LA", "MIA", "NY", "SEA"];
const GAME_COUNT: usize = 112;

struct Game {
    season: usize,
    date: String,
    home: usize,
    away: usize,
    probability: f64,
    is_home_win: bool,
}

/// Each team hosts each other once in each of two seasons. Every forecast has a squared error of 0.09.
fn simulate_games() -> impl Iterator<Item = Game> {
    (0..GAME_COUNT).map(|index| {
        let (season, home) = (2030 + index / 56, index % 8);
        let is_home_win = index * index % 7 < 3;
        let day_number = (index % 56 / 8 * 8 + (home + index / 8 * 3) % 8) / 2;
        Game {
            season,
            date: calendar::format_date(
                calendar::from_parts(season as f64, 9.0, 1.0) + day_number as f64,
            ),
            home,
            away: (home + 1 + index % 56 / 8) % 8,
            probability: if is_home_win { 0.7 } else { 0.3 },
            is_home_win,
        }
    })
}

fn format_games(header: &str, format_row: impl Fn(&Game) -> String) -> String {
    simulate_games().fold(header.to_owned(), |text, game| format!("{text}\n{}", format_row(&game)))
}

fn format_forecasts() -> String {
    format_games("season,date,team1,forecast", |game| {
        format!("{},{},{},{}", game.season, game.date, TEAMS[game.home], game.probability)
    })
}

fn load_pair(left: &str, right: &str) -> Files {
    let mut files = Files::default();
    files.add_text("a", None, left.as_bytes(), None).unwrap();
    files.add_text("b", None, right.as_bytes(), None).unwrap();
    files
}

fn format_combined(left: &str, right: &str, spec: Value) -> Result<String> {
    load_pair(left, right).get_table(&parse_spec(&spec)).map(|table| format_table(&table))
}

/// Expects a prompt for `join_on`, and returns the report under its first choice.
fn analyze_with_first_choice(files: &Files, spec: &Spec) -> Report {
    let prompt = analyze(files, spec).map(|report| report.spec).unwrap_err().0;
    assert_eq!((&prompt.kind, prompt.key.as_deref()), (&ErrorKind::Prompt, Some("join_on")));
    analyze(files, &spec.merge_with(&prompt.choices[0].spec)).unwrap()
}

fn assert_games_scored(report: &Report, expected_count: usize) {
    assert_eq!(report.rows.scored, expected_count);
    assert_near(json!(report)["forecasters"][0]["brier"]["value"].as_f64(), 0.09);
}

#[test]
fn keys_may_have_two_names_or_be_formulas() {
    let (left, right) = ("id,a=b,p\n2031_7,x,0.7\n2031_8,y,0.2\n", "game,a=b,won\n8,y,0\n7,x,1\n");
    let join_on =
        |item: &str| format_combined(left, right, json!({ "join": "b", "join_on": item }));
    assert_eq!(
        join_on("split(id, '_', 2) = game").unwrap(),
        "id|a=b|p|game|a=b (2)|won / 2031_7|x|0.7|7|x|1 / 2031_8|y|0.2|8|y|0"
    );
    assert_eq!(join_on("a=b").unwrap(), "id|a=b|p|game|won / 2031_7|x|0.7|7|1 / 2031_8|y|0.2|8|0");
    let error = join_on("id=match").unwrap_err();
    assert!(
        error.to_string().starts_with("In the second file: There is no column “match”"),
        "{error}"
    );
}

#[test]
fn season_alone_prompts_with_a_key_found_by_value_in_either_file_order() {
    let results = format_games("season,gameday,visitor,host,outcome", |game| {
        let (home, away) = (TEAMS[game.home], TEAMS[game.away]);
        format!("{},{},{away},{home},{}", game.season, game.date, game.is_home_win)
    });
    for files in
        [load_pair(&format_forecasts(), &results), load_pair(&results, &format_forecasts())]
    {
        let report = analyze_with_first_choice(&files, &Spec::default());
        assert_games_scored(&report, GAME_COUNT);
        assert!(report.spec.join_on.contains(&"team1=host".to_owned()));
    }
}

#[test]
fn season_alone_prompts_even_if_the_second_file_has_each_once() {
    let files = load_pair(&format_forecasts(), "season,champion\n2030,LA\n2031,NY\n");
    let spec = parse_spec(&json!({ "join": "b", "outcome": "team1 == champion" }));
    assert_eq!(analyze_with_first_choice(&files, &spec).spec.join_on, ["season"]);
}

#[test]
fn repeated_key_that_determines_a_column_needs_no_prompt() {
    let results = "race,name,winner\nx,Ann,Ann\nx,Bo,Ann\ny,Cy,Di\ny,Di,Di\n";
    let table = format_combined("race,p\nx,0.7\ny,0.2\n", results, json!({ "join": "b" }));
    assert_eq!(table.unwrap(), "race|p|name|winner / x|0.7||Ann / y|0.2||Di");
}

#[test]
fn compound_id_matches_one_season_of_winner_first_results() {
    // Of each two teams' meetings in a season, only the one that the lower id hosts is kept.
    let games = || simulate_games().filter(|game| game.home < game.away);
    let forecasts = games().filter(|game| game.season == 2031).map(|game| {
        format!(
            "2031_{},{}\n",
            format_args!("{}_{}", 1100 + game.home, 1100 + game.away),
            game.probability
        )
    });
    let results = games().map(|game| {
        let (winner, loser) =
            if game.is_home_win { (game.home, game.away) } else { (game.away, game.home) };
        format!("{},{},{}\n", game.season, 1100 + winner, 1100 + loser)
    });
    let files = load_pair(
        &format!("id,forecast\n{}", forecasts.collect::<String>()),
        &format!("year,winner,loser\n{}", results.collect::<String>()),
    );
    let spec = parse_spec(&json!({ "join": "b", "outcome": "winner < loser" }));
    assert_games_scored(&analyze_with_first_choice(&files, &spec), 28);
}

#[test]
fn names_spelled_differently_are_paired_by_their_dates() {
    let results = format_games("date,host,outcome", |game| {
        format!("{},Club {},{}", game.date, game.home, game.is_home_win)
    });
    let report =
        analyze_with_first_choice(&load_pair(&format_forecasts(), &results), &Spec::default());
    assert_games_scored(&report, GAME_COUNT);
    assert!(report.spec.join_pair.contains(&"LA=Club 4".to_owned()));
}

#[test]
fn proposal_settles_an_ambiguous_date_order() {
    let (left, right) =
        ("day,p\n2030-03-01,0.7\n2030-03-02,0.2\n", "played,y\n3/2/2030,0\n3/1/2030,1\n");
    let choice =
        format_combined(left, right, json!({ "join": "b" })).unwrap_err().0.choices.remove(0);
    assert_eq!(choice.spec.join_on, ["day=played"]);
    assert_eq!(choice.spec.date_order, Some(DateOrder::Mdy));
}

#[test]
fn unmatched_values_are_listed_and_pairing_them_respells_the_winner() {
    let results = format_games("date,team1,winner", |game| {
        let winner = if game.is_home_win { game.home } else { game.away };
        format!("{},{},{}", game.date, TEAMS[game.home], TEAMS[winner]).replace("LA", "LAR")
    });
    let files = load_pair(&format_forecasts(), &results);
    let spec = parse_spec(&json!({ "outcome": "team1 == winner" }));
    let notes = analyze(&files, &spec).unwrap().notes;
    let evidence = &notes.iter().find(|note| note.code == "join-unmatched").unwrap().evidence;
    assert_eq!(
        json!(evidence.unmatched_values),
        json!({ "left": [{ "value": "LA", "suggestion": "LAR" }], "right": ["LAR"], "pairs": [] })
    );
    let report = analyze(&files, &spec.merge_with(&evidence.suggested_fixes[0].spec)).unwrap();
    assert_eq!(report.spec.join_pair, ["LA=LAR"]);
    assert_games_scored(&report, GAME_COUNT);
    assert!(!has_note(&report, "join-unmatched"));
}

#[test]
fn pairs_chain_and_leave_unrelated_columns_alone() {
    let (left, right) = ("party,p\nDEM,0.7\nREP,0.2\n", "party,result\nD,D\nR,H\nGOP,H\nL,A\n");
    let error = format_combined(left, right, json!({ "join": "b" })).unwrap_err();
    assert_eq!(error.0.unmatched_values.unwrap().right, ["D", "GOP", "L", "R"]);
    let spec = json!({ "join": "b", "join_pair": ["DEM=d", "REP=R", "rep = GOP"] });
    assert_eq!(
        format_combined(left, right, spec).unwrap(),
        "party|p|result / DEM|0.7|D / REP|0.2|H"
    );
}

#[test]
fn files_whose_columns_mostly_agree_are_stacked() {
    let stacked =
        format_combined("id,p,y,note\na,0.7,1,x\n", "Y,id,p,venue\n0,b,0.2,home\n", json!({}));
    assert_eq!(stacked.unwrap(), "id|p|y|note|venue|file / a|0.7|1|x||a / b|0.2|0||home|b");
}

#[test]
fn forecasts_and_results_are_stacked_only_on_request() {
    let forecasts = "year,week,team,p\n2030,1,LA,0.7\n";
    for results in ["year,week,team,y\n2030,1,LAR,1\n", "year,week,team,p,y\n2030,1,LA,0.7,1\n"] {
        assert_eq!(
            get_error_kind(format_combined(forecasts, results, json!({}))),
            ErrorKind::Prompt
        );
    }
    let stacked = format_combined("id,p\na,0.7\n", "id,q\nb,0.2\n", json!({ "join": "none" }));
    assert_eq!(stacked.unwrap(), "id|p|q|file / a|0.7||a / b||0.2|b");
}

#[test]
fn only_the_columns_that_stacking_adds_are_not_data() {
    let list_data_columns = |files: &Files, spec: Value| {
        let view = TableView::new(files.get_table(&parse_spec(&spec)).unwrap(), None);
        view.get_data_columns()
            .iter()
            .map(|column| column.get_name().to_owned())
            .collect::<Vec<_>>()
    };
    let text = "file,p,y\ncat.png,0.7,1\n";
    assert_eq!(list_data_columns(&load_pair(text, text), json!({})), ["file", "p", "y"]);
    let mut workbook = Files::default();
    for sheet in ["2030", "2031"] {
        workbook.add_text("book", Some(sheet), text.as_bytes(), None).unwrap();
    }
    assert_eq!(list_data_columns(&workbook, json!({ "sheet": "*" })), ["file", "p", "y"]);
}

#[test]
fn version_1_spec_keeps_its_coarse_join() {
    let mut files = Files::default();
    for (name, text) in [
        ("a.csv", "season,p\n2030,0.6\n2031,0.3\n2031,0.1\n"),
        ("b.csv", "season,outcome\n2030,1\n2031,0\n"),
    ] {
        files.add_text(name, None, text.as_bytes(), None).unwrap();
    }
    let analyze_version =
        |version: u32| analyze(&files, &parse_spec(&json!({"version": version, "join": "b.csv"})));
    assert_eq!(analyze_version(1).unwrap().rows.scored, 3);
    assert_eq!(get_error_kind(analyze_version(2)), ErrorKind::Prompt);
}
