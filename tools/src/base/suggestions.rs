//! Suggestions for mistyped names.

/// Returns the element of `names` nearest to `typed`, if the difference is small enough to be a
/// typo. Case is ignored.
///
/// ```
/// use cargo_treize::base::suggestions::nearest;
///
/// assert_eq!(nearest("biuld", ["run", "build"]), Some("build"));
/// assert_eq!(nearest("deploy", ["run", "build"]), None);
/// ```
pub fn nearest<S: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = S>) -> Option<S> {
    let to_lowercase_characters = |text: &str| text.to_lowercase().chars().collect::<Vec<_>>();
    let typed = to_lowercase_characters(typed);
    let max_distance = (typed.len() / 3).max(1);
    let score = |name: &S| {
        let name = to_lowercase_characters(name.as_ref());
        let distance = (name.len().abs_diff(typed.len()) <= max_distance)
            .then(|| compute_edit_distance(&typed, &name));
        let is_prefix = typed.len() >= 3 && name.starts_with(&typed);
        distance
            .filter(|&distance| distance <= max_distance)
            .or(is_prefix.then_some(max_distance + 1))
    };
    let matches = names.into_iter().filter_map(|name| Some((score(&name)?, name)));
    matches.min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// Returns the end of an error about `typed`: ``; did you mean `name`?``, or an empty string if
/// none of `names` is near.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = S>) -> String {
    nearest(typed, names)
        .map(|name| format!("; did you mean `{}`?", name.as_ref()))
        .unwrap_or_default()
}

/// Returns the number of insertions, deletions, substitutions and adjacent transpositions that turn
/// `from` into `to`.
fn compute_edit_distance(from: &[char], to: &[char]) -> usize {
    let mut second_previous_row = Vec::<usize>::new();
    let mut previous_row: Vec<_> = (0..=to.len()).collect();
    for (i, &a) in from.iter().enumerate() {
        let mut row = vec![i + 1];
        for (j, &b) in to.iter().enumerate() {
            let mut best = (previous_row[j] + usize::from(a != b))
                .min(previous_row[j + 1] + 1)
                .min(row[j] + 1);
            if i > 0 && j > 0 && a == to[j - 1] && b == from[i - 1] {
                best = best.min(second_previous_row[j - 1] + 1);
            }
            row.push(best);
        }
        second_previous_row = std::mem::replace(&mut previous_row, row);
    }
    previous_row[to.len()]
}
