//! Flattens a shape's paths, one per keyframe, into polygons with equal point counts for morphing.

use super::path::{Subpath, Vector};

/// Returns the points of each subpath of each of `paths`, within `tolerance` pixels of the curves.
/// A closed subpath does not repeat its first point.
pub fn match_paths(paths: &[&[Subpath]], tolerance: f64) -> Vec<Vec<Vec<Vector>>> {
    let mut outlines = vec![Vec::new(); paths.len()];
    for index in 0..paths.iter().map(|path| path.len()).max().unwrap_or(0) {
        let present: Vec<_> = paths.iter().filter_map(|path| path.get(index)).collect();
        let mut polygons = match_subpaths(&present, tolerance).into_iter();
        let first = polygons.as_slice()[0].clone();
        for (path, subpaths) in paths.iter().zip(&mut outlines) {
            // A subpath that a keyframe lacks collapses to a point in that keyframe.
            let polygon = path.get(index).and_then(|_| polygons.next());
            subpaths
                .push(polygon.unwrap_or_else(|| vec![compute_bounds_centre(&first); first.len()]));
        }
    }
    outlines
}

/// Flattens `subpaths` into polygons with equal point counts.
///
/// Subpaths with equal segment counts are compatible, and interpolate node to node. Each compatible
/// group is resampled to match the group with the most points.
fn match_subpaths(subpaths: &[&Subpath], tolerance: f64) -> Vec<Vec<Vector>> {
    let is_closed = subpaths.iter().all(|subpath| subpath.is_closed);
    let compatible_indices = |subpath: &Subpath| {
        let len = subpath.segments.len();
        (0..subpaths.len()).filter(move |&index| subpaths[index].segments.len() == len)
    };
    let flatten = |subpath: &&Subpath| {
        let mut points = vec![subpath.start];
        for (index, segment) in subpath.segments.iter().enumerate() {
            let steps = compatible_indices(subpath)
                .map(|other| subpaths[other].segments[index].count_steps(tolerance));
            let steps = steps.max().unwrap_or(1);
            points.extend((1..=steps).map(|step| segment.evaluate(step as f64 / steps as f64)));
        }
        points.truncate(points.len() - usize::from(is_closed));
        points
    };
    let polygons: Vec<_> = subpaths.iter().map(flatten).collect();
    let reference =
        (0..polygons.len()).rev().max_by_key(|&index| polygons[index].len()).unwrap_or(0);
    let matched = subpaths.iter().zip(&polygons).map(|(subpath, polygon)| {
        let first_compatible = compatible_indices(subpath).next().unwrap_or(reference);
        if first_compatible == reference {
            return polygon.clone();
        }
        let samples =
            resample_outline(&polygons[first_compatible], &polygons[reference], is_closed)
                .into_iter();
        samples.map(|sample| sample_edge(polygon, sample)).collect()
    });
    matched.collect()
}

/// The indices of an edge's two points, and an interpolation factor between them.
type EdgeSample = (usize, usize, f64);

fn sample_edge(points: &[Vector], (from, to, progress): EdgeSample) -> Vector {
    points[from].lerp(points[to], progress)
}

/// Returns a sample on the outline of `points` for each point of `reference`, which has at least as
/// many points.
fn resample_outline(points: &[Vector], reference: &[Vector], is_closed: bool) -> Vec<EdgeSample> {
    let mut order: Vec<_> = (0..points.len()).collect();
    if !is_closed {
        return [distribute_points(points, &order, reference), vec![(points.len() - 1, 0, 0.0)]]
            .concat();
    }
    // With opposite windings, the polygon would turn inside out during interpolation.
    if compute_double_area(points) * compute_double_area(reference) < 0.0 {
        order.reverse();
    }
    order.push(order[0]);
    // The alignment with the least squared displacement avoids a spurious rotation.
    let alignments = (0..reference.len()).map(|start| {
        let mut samples = distribute_points(
            points,
            &order,
            &[&reference[start..], &reference[..=start]].concat(),
        );
        samples.rotate_right(start);
        let distances = samples
            .iter()
            .zip(reference)
            .map(|(&sample, &to)| (sample_edge(points, sample) - to).length());
        (distances.map(|length| length * length).sum::<f64>(), samples)
    });
    alignments.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, samples)| samples).unwrap_or_default()
}

/// Distributes all but the last point of `reference` by arc length along the polyline through
/// `points` in `order`. Every vertex receives a sample, so the keyframe keeps its shape.
fn distribute_points(points: &[Vector], order: &[usize], reference: &[Vector]) -> Vec<EdgeSample> {
    let fractions =
        compute_length_fractions(&order.iter().map(|&index| points[index]).collect::<Vec<_>>());
    let reference_fractions = compute_length_fractions(reference);
    let (mut samples, mut slot) = (Vec::new(), 0);
    for next in 1..order.len() {
        let max_end = reference.len() - (order.len() - next);
        let mut end = if next + 1 == order.len() { max_end } else { slot + 1 };
        while end < max_end
            && reference_fractions[end].midpoint(reference_fractions[end + 1]) < fractions[next]
        {
            end += 1;
        }
        let span = (reference_fractions[end] - reference_fractions[slot]).max(f64::MIN_POSITIVE);
        let sample = |index: usize| {
            (
                order[next - 1],
                order[next],
                (reference_fractions[index] - reference_fractions[slot]) / span,
            )
        };
        samples.extend((slot..end).map(sample));
        slot = end;
    }
    samples
}

/// Returns the fraction of the polyline's length that precedes each of `points`.
fn compute_length_fractions(points: &[Vector]) -> Vec<f64> {
    let mut lengths = vec![0.0];
    for pair in points.windows(2) {
        lengths.push(lengths[lengths.len() - 1] + (pair[1] - pair[0]).length());
    }
    let total = lengths[lengths.len() - 1].max(f64::MIN_POSITIVE);
    lengths.into_iter().map(|length| length / total).collect()
}

/// Returns twice the signed area of the polygon `points`, which is positive if it winds clockwise.
fn compute_double_area(points: &[Vector]) -> f64 {
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    edges.map(|(a, b)| a.0 * b.1 - a.1 * b.0).sum()
}

/// Returns the centre of the bounding box of `points`.
fn compute_bounds_centre(points: &[Vector]) -> Vector {
    let corner = |select: fn(f64, f64) -> f64| {
        points.iter().fold(points[0], |bound, point| {
            Vector(select(bound.0, point.0), select(bound.1, point.1))
        })
    };
    corner(f64::min).lerp(corner(f64::max), 0.5)
}

/// Joins `subpaths` into one polygon with the same even-odd fill. Each bridge edge is traversed in
/// both directions, so it encloses no area.
pub fn bridge_subpaths(subpaths: &[Vec<Vector>]) -> Vec<Vector> {
    let mut points = subpaths[0].clone();
    for subpath in &subpaths[1..] {
        points.push(subpaths[0][0]);
        points.extend(subpath);
        points.push(subpath[0]);
    }
    points
}
