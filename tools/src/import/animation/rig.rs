//! Resolves the names in a cutscene or a character to indices, and builds the engine's tables.

use treize::anim::plan::{
    Drawing, Frame, Hierarchy, Link, MAX_NAME_COUNT, MAX_TOTAL_SCALE, Plan, {self},
};
use treize::gfx::ColourMap;
use treize::math::Vec2;

use super::CompiledAnimation;
use super::directory::AnimationDirectory;
use super::element::{Element, JointDefinition, find_or_insert, to_fixed};
use super::hierarchy::HierarchyBuilder;
use super::statement::Name;
use super::timeline::{Timeline, TrackSource, TrackTarget};
use crate::base::suggestions::did_you_mean;
use crate::{Context, Result, bail};

/// The name of coordinate frame 0, the root of the hierarchy.
const ORIGIN: &str = "origin";

/// One directory's instance in an animation. Member 0 is the cutscene, or the standalone character.
pub struct RigMember<'a> {
    /// The prefix of the member's names: its name and a dot, or empty for member 0.
    pub scope: String,
    pub directory: &'a AnimationDirectory,
    /// The colour map, if `copy` declared the member.
    pub colours: Option<&'a ColourMap>,
}

/// All the elements and joints of an animation, in index order.
pub struct Rig<'a> {
    pub members: Vec<RigMember<'a>>,
    /// Each element, with the index of its member.
    pub elements: Vec<(usize, &'a Element)>,
    pub element_names: Vec<String>,
    /// The parent coordinate frame of each element.
    frames: Vec<Frame>,
    /// Each joint, with the index of its element.
    pub joints: Vec<(usize, &'a JointDefinition)>,
    /// The name of each coordinate frame, indexed by [`Frame`].
    pub frame_names: Vec<String>,
}

impl<'a> Rig<'a> {
    /// Creates the rig of a standalone character.
    pub fn from_character(directory: &'a AnimationDirectory) -> Result<Self> {
        if let Some(copy) = directory.track_file.copies.first() {
            bail!("{}: `copy` belongs in a shot's own .pilote file", copy.name.location);
        }
        Self::new(vec![RigMember { scope: String::new(), directory, colours: None }])
    }

    /// Creates the rig of `cutscene`, with its characters and their copies.
    pub fn from_cutscene(cutscene: &'a AnimationDirectory) -> Result<Self> {
        let create_member = |name: &str, directory, colours| RigMember {
            scope: format!("{name}."),
            directory,
            colours,
        };
        let mut members =
            vec![RigMember { scope: String::new(), directory: cutscene, colours: None }];
        members.extend(
            cutscene
                .characters
                .iter()
                .map(|character| create_member(&character.name, character, None)),
        );
        let names: Vec<_> = cutscene.characters.iter().map(|character| &character.name).collect();
        for copy in &cutscene.track_file.copies {
            let original = &cutscene.characters[copy.original.find_index("character", &names)?];
            let instance = create_member(&copy.name.text, original, Some(&copy.colours));
            if members.iter().any(|other| other.scope == instance.scope) {
                bail!("{}: there is already a `{}`", copy.name.location, copy.name.text);
            } else if members.len() > MAX_NAME_COUNT {
                bail!("{}: a shot has up to {MAX_NAME_COUNT} characters", copy.name.location);
            }
            members.push(instance);
        }
        for Name { text, location } in cutscene.elements.iter().map(|element| &element.name) {
            if members.iter().any(|member| member.scope.strip_suffix('.') == Some(text)) {
                bail!("{location}: `{text}` is also a character; rename one");
            }
        }
        Self::new(members)
    }

    fn new(members: Vec<RigMember<'a>>) -> Result<Self> {
        let (mut elements, mut element_names) = (Vec::new(), Vec::new());
        let (mut joints, mut frame_names) = (Vec::new(), vec![ORIGIN.to_owned()]);
        for (member, RigMember { scope, directory, .. }) in members.iter().enumerate() {
            let add_name = |names: &mut Vec<String>, name: &Name, kind: &str, max_count: usize| {
                let previous_count = names.len();
                if find_or_insert(names, format!("{scope}{}", name.text)) < previous_count {
                    bail!("{}: another {kind} is also called `{}`", name.location, name.text);
                } else if previous_count == max_count {
                    bail!("{}: a shot has up to {MAX_NAME_COUNT} {kind}s; split it", name.location);
                }
                Ok(())
            };
            for element in &directory.elements {
                add_name(&mut element_names, &element.name, "element", MAX_NAME_COUNT)?;
                for joint in &element.joints {
                    add_name(&mut frame_names, &joint.name, "position", MAX_NAME_COUNT + 1)?;
                    joints.push((elements.len(), joint));
                }
                elements.push((member, element));
            }
        }
        let mut rig =
            Self { members, elements, element_names, joints, frame_names, frames: Vec::new() };
        rig.frames = (0..rig.elements.len())
            .map(|index| rig.find_parent_frame(index))
            .collect::<Result<_>>()?;
        Ok(rig)
    }

    /// Returns the coordinate frame of the joint `name`, looked up in `scope` first.
    pub fn find_frame(&self, scope: &str, name: &Name) -> Result<Frame> {
        name.find_scoped_index(scope, "position", &self.frame_names).map(|frame| frame as Frame)
    }

    /// Returns the parent frame of `element`: the joint named `p_` plus the element's or its
    /// keyframe set's name, or else the character's parent frame.
    fn find_parent_frame(&self, element: usize) -> Result<Frame> {
        let (member, element) = self.elements[element];
        let RigMember { scope, directory, .. } = &self.members[member];
        let find = |name: &String| self.frame_names.iter().position(|candidate| candidate == name);
        if let Some(frame) = element.list_names(&format!("{scope}p_")).iter().find_map(find) {
            return Ok(frame as Frame);
        }
        // In a character with joints, a drawing with no parent joint indicates a misspelt name.
        let joints = directory.elements.iter().flat_map(|element| &element.joints);
        let joints: Vec<_> = joints.map(|joint| &joint.name.text).collect();
        let is_character = member > 0 || !super::is_cutscene(&directory.path);
        if is_character && element.joints.is_empty() && !joints.is_empty() {
            let (location, expected_name) =
                (&element.name.location, format!("p_{}", element.name.text));
            bail!(
                "{location}: the element has no parent position `{expected_name}`{}",
                did_you_mean(&expected_name, joints)
            );
        }
        Ok(find(&format!("p_{}", scope.trim_end_matches('.'))).filter(|_| member > 0).unwrap_or(0)
            as Frame)
    }

    /// Returns each joint's link in the rest pose, in index order.
    pub fn create_rest_links(&self) -> Result<Vec<Link>> {
        let links = self.joints.iter().zip(1..=Frame::MAX).map(|(&(element, joint), own)| {
            let scope = &self.members[self.elements[element].0].scope;
            let explicit_parent =
                joint.parent.as_ref().map(|parent| self.find_frame(scope, parent));
            let parent = explicit_parent.unwrap_or(Ok(self.frames[element]))?;
            Ok(Link { child: own, parent, attachment: None })
        });
        links.collect()
    }

    /// Compiles a standalone character in its rest pose. The character's `.pilote` files apply only
    /// in a cutscene.
    pub fn compile_character(&self, rate: u16) -> Result<CompiledAnimation> {
        let (tracks, events, travel) = Default::default();
        let rest = Timeline { frames: 1, is_loop: false, travel, tracks, events };
        let hierarchy = HierarchyBuilder::from_rest_pose(self)?.create_snapshot(0, None)?;
        self.compile(rate, &rest, vec![hierarchy.clone()], &hierarchy)
    }

    /// Compiles the cutscene's main timeline, its hierarchy changes and its clips.
    pub fn compile_cutscene(&self) -> Result<CompiledAnimation> {
        let sources =
            self.members.iter().map(|RigMember { scope, directory, colours }| TrackSource {
                scope,
                track_file: &directory.track_file,
                is_inherited: colours.is_some(),
            });
        let targets: Vec<TrackTarget> = self
            .members
            .iter()
            .flat_map(|member| member.directory.iter_targets(&member.scope))
            .collect();
        let timeline = Timeline::new(&sources.collect::<Vec<_>>(), &targets)?;
        let builder = HierarchyBuilder::from_rest_pose(self)?;
        let rest = builder.create_snapshot(0, None)?;
        self.compile(
            self.members[0].directory.frame_rate(),
            &timeline,
            builder.apply_changes()?,
            &rest,
        )
    }

    fn compile(
        &self,
        rate: u16,
        main: &Timeline,
        hierarchies: Vec<Hierarchy>,
        rest: &Hierarchy,
    ) -> Result<CompiledAnimation> {
        let path = &self.members[0].directory.path;
        let (mut names, mut events, mut sprites) = (Vec::new(), Vec::new(), Vec::new());
        let mut clips = vec![compile_clip(main, hierarchies, &mut events)];
        // Only member 0's clips are stored: a game plays a character's clips on the standalone
        // character.
        for (name, timeline) in &self.members[0].directory.clips {
            names.push(name.clone());
            clips.push(compile_clip(timeline, vec![rest.clone()], &mut events));
        }
        if events.len() > MAX_NAME_COUNT {
            bail!(
                "{}: {} different events is over the limit of {MAX_NAME_COUNT}",
                path.display(),
                events.len()
            );
        }
        let elements =
            (0..self.elements.len()).map(|index| self.compile_element(index, &mut sprites));
        let elements = elements.collect();
        let joints = self.joints.iter().map(|&(element, joint)| plan::Position {
            element: element as u8,
            keyframes: joint.keyframes.clone(),
            is_multi_turn: joint.is_multi_turn,
        });
        let plan = Plan { rate, elements, positions: joints.collect(), gestures: clips };
        self.check_total_scales(&plan)?;
        let length = if super::is_cutscene(path) {
            format!("{} frames at {rate} a second", main.frames)
        } else {
            format!("{} gestures", names.len())
        };
        Ok(CompiledAnimation {
            character: None,
            tables: plan.pack().context(path.display())?,
            summary: format!("{} elements, {length}", self.elements.len()),
            clips: names,
            joints: self.frame_names[1..].to_vec(),
            elements: self.element_names.clone(),
            events,
            sprites,
        })
    }

    /// Fails if the scales of a joint and its ancestors multiply to more than a matrix holds.
    fn check_total_scales(&self, plan: &Plan) -> Result<()> {
        for ((_, joint), scale) in self.joints.iter().zip(plan.compute_total_scales()) {
            if scale > MAX_TOTAL_SCALE {
                bail!(
                    "{}: the largest scales of `{}` and its parents multiply to {scale:.0}, over \
                     the limit of {MAX_TOTAL_SCALE}; reduce one of them",
                    joint.name.location,
                    joint.name.text,
                );
            }
        }
        Ok(())
    }

    /// Returns the element at `index` with its member's colour map applied and its sprite indices
    /// remapped to `sprites`, which gains any new sprite.
    fn compile_element(&self, index: usize, sprites: &mut Vec<usize>) -> plan::Element {
        let (member, element) = self.elements[index];
        let colours = self.members[member].colours.unwrap_or(&ColourMap::IDENTITY);
        let mut parts = element.parts.clone();
        for keyframe in parts.iter_mut().flat_map(|part| &mut part.keyframes) {
            keyframe.colour = keyframe.colour.map(|colour| colours.0[usize::from(colour)]);
            if let Drawing::Sprite { sprite, .. } = &mut keyframe.drawing {
                *sprite = find_or_insert(sprites, (*sprite).into()) as u16;
            }
        }
        plan::Element { frame: self.frames[index], parts }
    }
}

fn compile_clip(
    timeline: &Timeline,
    hierarchies: Vec<Hierarchy>,
    events: &mut Vec<String>,
) -> plan::Gesture {
    let Timeline { frames, is_loop, .. } = *timeline;
    let travel = timeline.travel * f64::from(frames).recip();
    let index_event =
        |(frame, name): &(u16, String)| (*frame, find_or_insert(events, name.clone()) as u8);
    plan::Gesture {
        frames,
        is_loop,
        travel: Vec2::new(to_fixed(travel.0), to_fixed(travel.1)),
        pilots: timeline.tracks.clone(),
        events: timeline.events.iter().map(index_event).filter(|event| event.0 <= frames).collect(),
        hierarchies,
    }
}
