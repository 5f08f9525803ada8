//! Upper bounds on the scale and the extent of every pose of a [`Plan`].

use std::vec::Vec;

use super::plan::{Attachment, Drawing, Hierarchy, JointKeyframe, Link, POINT_STEPS, Plan};
use crate::math::Fixed;

/// Upper bounds for one frame of reference, relative to the animation's origin.
#[derive(Clone, Copy)]
struct FrameBounds {
    distance: f64,
    scale: f64,
}

fn to_f64(number: Fixed) -> f64 {
    f64::from(number.to_bits()) / f64::from(Fixed::ONE.to_bits())
}

impl Plan {
    /// Returns, for each joint, an upper bound on the product of its and its ancestors' scales.
    pub fn compute_total_scales(&self) -> Vec<f64> {
        self.compute_bounds()[1..].iter().map(|bounds| bounds.scale).collect()
    }

    /// Returns an upper bound on the distance of any joint or vertex from the origin.
    pub(super) fn compute_radius(&self) -> f64 {
        let frames: Vec<FrameBounds> = self.compute_bounds();
        let mut radius: f64 = frames.iter().map(|frame| frame.distance).fold(0.0, f64::max);
        for element in &self.elements {
            let FrameBounds { distance, scale } = frames[usize::from(element.frame)];
            for keyframe in element.parts.iter().flat_map(|part| &part.keyframes) {
                let Drawing::Points(points) = &keyframe.drawing else { continue };
                for &[x, y] in points {
                    let length: f64 = f64::from(x).hypot(y.into()) / f64::from(POINT_STEPS);
                    radius = radius.max(distance + scale * length);
                }
            }
        }
        radius
    }

    /// Returns the bounds of each frame of reference over all hierarchies. An interpolated pose
    /// stays within the bounds of its keyframes.
    fn compute_bounds(&self) -> Vec<FrameBounds> {
        const ORIGIN: FrameBounds = FrameBounds { distance: 0.0, scale: 1.0 };
        let local_bounds = self.positions.iter().map(|position| {
            let find_maximum = |measure: fn(&JointKeyframe) -> f64| {
                position.keyframes.iter().map(measure).fold(0.0, f64::max)
            };
            FrameBounds {
                distance: find_maximum(|key| to_f64(key.offset.x).hypot(to_f64(key.offset.y))),
                scale: find_maximum(|key| to_f64(key.scale).abs()),
            }
        });
        let local_bounds: Vec<FrameBounds> = [ORIGIN].into_iter().chain(local_bounds).collect();
        let mut maxima: Vec<FrameBounds> = std::vec![ORIGIN; local_bounds.len()];
        let mut frames: Vec<FrameBounds> = maxima.clone();
        for Hierarchy { links, .. } in self.gestures.iter().flat_map(|gesture| &gesture.hierarchies)
        {
            for &Link { child, parent, attachment } in links {
                let child = usize::from(child);
                let (local, parent) = (local_bounds[child], frames[usize::from(parent)]);
                let scale: f64 = parent.scale * local.scale;
                frames[child] = match attachment {
                    None => FrameBounds {
                        distance: parent.distance + parent.scale * local.distance,
                        scale,
                    },
                    Some((Attachment::Origin, target)) => {
                        FrameBounds { scale, ..frames[usize::from(target)] }
                    }
                    Some((Attachment::Transform, target)) => frames[usize::from(target)],
                };
                maxima[child].distance = maxima[child].distance.max(frames[child].distance);
                maxima[child].scale = maxima[child].scale.max(frames[child].scale);
            }
        }
        maxima
    }
}
