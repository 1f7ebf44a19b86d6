//! Files that list each contest's winner first. Both sides are scored, because the first always won.

use forecheck_schema::Spec;
use forecheck_table::formula::{ValueKind, quote_name};

use super::{LayoutInputs, list_selections};
use crate::infer::{
    Numbers,
    candidate::{Candidate, Evidence, Rank},
    forecast_sets::ForecastSet,
    names::{Affinity, NameHint},
    sides::Axis,
};

pub fn find_candidates(inputs: &LayoutInputs) -> Vec<Candidate> {
    let has_column = |keywords| {
        inputs
            .profiles
            .iter()
            .any(|profile| profile.kind != ValueKind::Date && profile.name.has_keyword(keywords))
    };
    let has_both_sides = has_column("winner winning") && has_column("loser losing");
    let is_pair = |set: &&ForecastSet| set.members.len() == 2 && set.axis == Some(Axis::Result);
    if inputs.spec.outcome.is_some()
        || !has_both_sides
        || (inputs.has_given_forecast() && !inputs.sets.iter().all(|set| is_pair(&set)))
    {
        return Vec::new();
    }
    let to_texts = |set: &ForecastSet| match &set.members[..] {
        _ if is_pair(&set) => Some(set.list_texts().collect()),
        [only] if only.name.has_keyword("winner winning") && only.hint == NameHint::Strong => {
            Some(vec![
                only.text.clone(),
                format!("{} - {}", only.scale_max, quote_name(&only.text)),
            ])
        }
        _ => None,
    };
    let forecasters: Vec<(Vec<String>, &ForecastSet)> =
        inputs.sets.iter().filter_map(|set| Some((to_texts(set)?, set))).collect();
    let build_candidate = |forecasters: Vec<(Vec<String>, &ForecastSet)>| Candidate {
        spec: Spec {
            forecast: forecasters.iter().flat_map(|(texts, _)| texts.clone()).collect(),
            category: vec!["winner".to_owned(), "loser".to_owned()],
            outcome: Some("'winner'".to_owned()),
            ..Spec::default()
        },
        rank: Rank {
            outcome: NameHint::Strong,
            forecast: NameHint::Strong,
            is_whole: true,
            affinity: Affinity::SameName,
            is_conventional: true,
        },
        // The first side's outcome is constant, so there is no fit to check.
        evidence: Evidence::Explicit,
        forecasts: forecasters.iter().map(|(_, set)| set.members[0].values.clone()).collect(),
        outcome: Numbers::from_constant(1.0, inputs.view.len()),
    };
    let selections =
        if inputs.has_given_forecast() { vec![forecasters] } else { list_selections(&forecasters) };
    selections.into_iter().map(build_candidate).collect()
}
