//! The joint hierarchy and the draw order, and their changes during a cutscene.

use treize::anim::plan::{Attachment, Frame, Hierarchy, Link};

use super::rig::{Rig, RigMember};
use super::statement::Name;
use super::track_file::HierarchyChange;
use crate::base::lexer::SourceLocation;
use crate::{Result, bail};

/// The hierarchy and the draw order at one frame of a cutscene.
pub struct HierarchyBuilder<'a> {
    rig: &'a Rig<'a>,
    /// Each joint's link, indexed by joint.
    links: Vec<Link>,
    /// Every element, from back to front.
    order: Vec<usize>,
    is_hidden: Vec<bool>,
}

impl<'a> HierarchyBuilder<'a> {
    pub fn from_rest_pose(rig: &'a Rig) -> Result<Self> {
        let count = rig.elements.len();
        let (order, is_hidden) = ((0..count).collect(), vec![false; count]);
        let mut builder = Self { rig, links: rig.create_rest_links()?, order, is_hidden };
        // Characters are ordered first, since the cutscene's `order` moves each character as a
        // unit.
        for (index, member) in rig.members.iter().enumerate().rev() {
            builder.apply_draw_order(index, member)?;
        }
        Ok(builder)
    }

    /// Applies the `order` statements of the member at `index`, which must name each of the
    /// member's drawn elements.
    fn apply_draw_order(
        &mut self,
        index: usize,
        RigMember { scope, directory, .. }: &RigMember,
    ) -> Result<()> {
        let Some(first) = directory.track_file.order.first() else { return Ok(()) };
        let mut listed = Vec::new();
        for name in &directory.track_file.order {
            let elements = self.find_elements(scope, name)?;
            if elements.iter().any(|element| listed.contains(element)) {
                bail!(
                    "{}: `{}` is in the order twice; to move a part, use `at 0 put`",
                    name.location,
                    name.text
                );
            }
            listed.extend(elements);
        }
        let is_own = |&element: &usize| index == 0 || self.rig.elements[element].0 == index;
        let is_omitted = |element: &usize| {
            is_own(element) && self.is_drawn(*element) && !listed.contains(element)
        };
        if let Some(omitted) = (0..self.order.len()).find(is_omitted) {
            let name = &self.rig.element_names[omitted][scope.len()..];
            bail!(
                "{}: the order omits `{}`",
                first.location,
                name.split('.').next().unwrap_or(name)
            );
        }
        self.order.retain(|element| !listed.contains(element));
        self.order.extend(listed);
        Ok(())
    }

    fn is_drawn(&self, element: usize) -> bool {
        !self.rig.elements[element].1.parts.is_empty()
    }

    /// Returns the indices of the elements of the element, keyframe set or character `name`, in
    /// draw order.
    fn find_elements(&self, scope: &str, name: &Name) -> Result<Vec<usize>> {
        let list_element_names = |&element: &usize| {
            let (member, element) = self.rig.elements[element];
            let scope = &self.rig.members[member].scope;
            let [name, keyframe_set] = element.list_names(scope);
            [name, keyframe_set, scope.trim_end_matches('.').to_owned()]
        };
        let mut candidates: Vec<_> = self
            .order
            .iter()
            .flat_map(list_element_names)
            .filter(|name| !name.is_empty())
            .collect();
        candidates.sort();
        candidates.dedup();
        let name =
            &candidates[name.find_scoped_index(scope, "element or character", &candidates)?];
        Ok(match self.rig.element_names.iter().position(|candidate| candidate == name) {
            Some(element) => vec![element],
            None => self
                .order
                .iter()
                .copied()
                .filter(|element| list_element_names(element).contains(name))
                .collect(),
        })
    }

    fn find_all_elements(&self, scope: &str, names: &[Name]) -> Result<Vec<usize>> {
        let mut result = Vec::new();
        for name in names {
            let elements = self.find_elements(scope, name)?;
            result.retain(|element| !elements.contains(element));
            result.extend(elements);
        }
        Ok(result)
    }

    /// Returns a hierarchy snapshot for frame 0, and one for each frame that has a change.
    pub fn apply_changes(mut self) -> Result<Vec<Hierarchy>> {
        let members = self.rig.members.iter().filter(|member| member.colours.is_none());
        let changes = members.flat_map(|member| {
            member.directory.track_file.changes.iter().map(|change| (&member.scope, change))
        });
        let mut changes: Vec<_> = changes.collect();
        changes.sort_by_key(|(_, (frame, ..))| *frame);
        let mut hierarchies = vec![self.create_snapshot(0, None)?];
        for frame_changes in changes.chunk_by(|a, b| a.1.0 == b.1.0) {
            let (frame, mut change_location) = (frame_changes[0].1.0, None);
            for (scope, (_, location, change)) in frame_changes {
                self.apply_change(scope, change)?;
                if matches!(change, HierarchyChange::Parent { .. } | HierarchyChange::Attach { .. })
                {
                    change_location = Some(location);
                }
            }
            hierarchies.retain(|hierarchy| hierarchy.frame != frame);
            hierarchies.push(self.create_snapshot(frame, change_location)?);
        }
        Ok(hierarchies)
    }

    fn find_link(&mut self, scope: &str, name: &Name) -> Result<&mut Link> {
        match self.rig.find_frame(scope, name)?.checked_sub(1) {
            Some(joint) => Ok(&mut self.links[usize::from(joint)]),
            None => bail!("{}: `origin` cannot have a parent or an attachment", name.location),
        }
    }

    fn apply_change(&mut self, scope: &str, change: &HierarchyChange) -> Result<()> {
        let rig = self.rig;
        match change {
            HierarchyChange::Parent { joint, parent } => {
                self.find_link(scope, joint)?.parent = rig.find_frame(scope, parent)?;
            }
            HierarchyChange::Attach { joint, to } => {
                let to =
                    to.as_ref().map(|(kind, to)| rig.find_frame(scope, to).map(|to| (*kind, to)));
                self.find_link(scope, joint)?.attachment = to.transpose()?;
            }
            HierarchyChange::Show { names, is_shown } => {
                for element in self.find_all_elements(scope, names)? {
                    self.is_hidden[element] = !is_shown;
                }
            }
            HierarchyChange::Put { moved, is_over, other } => {
                let (moved, others) =
                    (self.find_all_elements(scope, moved)?, self.find_elements(scope, other)?);
                self.order.retain(|element| !moved.contains(element));
                let is_other = |element: &usize| others.contains(element);
                let mut order = self.order.iter();
                let index = if *is_over {
                    order.rposition(is_other).map(|index| index + 1)
                } else {
                    order.position(is_other)
                };
                let Some(index) = index else {
                    bail!("{}: `{}` cannot be put beside itself", other.location, other.text);
                };
                self.order.splice(index..index, moved);
            }
        }
        Ok(())
    }

    /// Returns a snapshot for `frame` with topologically sorted links. An error about a cycle cites
    /// `change_location`, or else the joint's declaration.
    pub fn create_snapshot(
        &self,
        frame: u16,
        change_location: Option<&SourceLocation>,
    ) -> Result<Hierarchy> {
        let mut links = Vec::new();
        for link in &self.links {
            if let Err(cycle) = self.append_sorted_link(link.child, &mut Vec::new(), &mut links) {
                let joint_location = &self.rig.joints[usize::from(cycle[0]) - 1].1.name.location;
                let names: Vec<_> =
                    cycle.iter().map(|&frame| &*self.rig.frame_names[usize::from(frame)]).collect();
                bail!(
                    "{}: a cycle of parents: {}",
                    change_location.unwrap_or(joint_location),
                    names.join(" is a child of ")
                );
            }
        }
        let shown = self
            .order
            .iter()
            .filter(|&&element| self.is_drawn(element) && !self.is_hidden[element]);
        Ok(Hierarchy { frame, links, order: shown.map(|&element| element as u8).collect() })
    }

    /// Appends the link of `frame` to `sorted_links` after its dependencies, or returns a cycle.
    fn append_sorted_link(
        &self,
        frame: Frame,
        ancestors: &mut Vec<Frame>,
        sorted_links: &mut Vec<Link>,
    ) -> std::result::Result<(), Vec<Frame>> {
        if frame == 0 || sorted_links.iter().any(|link| link.child == frame) {
            return Ok(());
        } else if let Some(start) = ancestors.iter().position(|&ancestor| ancestor == frame) {
            return Err([&ancestors[start..], &[frame]].concat());
        }
        let link = self.links[usize::from(frame) - 1];
        ancestors.push(frame);
        if !matches!(link.attachment, Some((Attachment::Transform, _))) {
            self.append_sorted_link(link.parent, ancestors, sorted_links)?;
        }
        self.append_sorted_link(
            link.attachment.map_or(0, |(_, target)| target),
            ancestors,
            sorted_links,
        )?;
        ancestors.pop();
        sorted_links.push(link);
        Ok(())
    }
}
