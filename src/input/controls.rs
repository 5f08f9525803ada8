//! Input mapping: a game's actions and their bindings.

use core::mem::discriminant;

use super::{Binding, Input};
use crate::base::Full;
use crate::save::{Reader, Record, Saved, StoredName, Writer};

/// The bindings of one action: up to four.
pub type Bindings = [Option<Binding>; 4];

/// An enum of a game's input actions. [`actions!`](crate::actions) implements this trait.
pub trait Action: Copy + 'static {
    /// Every action, in declaration order, for listing in a menu.
    const ALL: &[Self];
    /// An array with one [`Bindings`] for each action.
    type Table: AsRef<[Bindings]> + AsMut<[Bindings]> + Copy + PartialEq;

    /// Returns the action's index in [`ALL`](Self::ALL).
    fn index(self) -> usize;
    /// Returns the action's display name, for a menu.
    fn name(self) -> &'static str;
    /// Returns the name under which saved [`Controls`] store the action. `actions!` uses the
    /// variant's name.
    fn stored_name(self) -> &'static str {
        self.name()
    }
    /// Returns the default bindings of every action.
    fn defaults() -> Self::Table;
}

/// Declares an enum of actions, each with a name and up to four bindings.
///
/// Saved [`Controls`](crate::game::Controls) identify an action by its variant's name, so actions
/// can be added, removed and reordered. After renaming one, write `Leap as "Jump": "Leap" = […]`.
///
/// ```
/// use treize::game::{Button, Controls, Joy};
/// use treize::prelude::*;
///
/// treize::actions! {
///     enum Move {
///         Jump: "Jump" = [Key::Space, Joy::Button1],
///         Fire: "Fire" = [Key::LeftCtrl, Button::Left],
///     }
/// }
///
/// let mut game = Game::new(&Palette::BLACK)?;
/// let mut controls = Controls::new();
/// controls.rebind(Move::Jump, Key::Up);
/// treize::host::press(Key::Up);
/// while let Some(keys) = game.tick() {
///     assert!(controls.pressed(Move::Jump, &keys.into()));
/// }
/// # Ok::<(), Error>(())
/// ```
#[macro_export]
macro_rules! actions {
    ($(#[$enum_attribute:meta])* $visibility:vis enum $name:ident {
        $($(#[$variant_attribute:meta])* $action:ident $(as $stored:literal)?: $label:literal = [$($binding:expr),* $(,)?]),+ $(,)?
    }) => {
        $(#[$enum_attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($(#[$variant_attribute])* $action),+ }

        impl $crate::game::Action for $name {
            const ALL: &[Self] = &[$(Self::$action),+];
            type Table = [$crate::game::Bindings; [$($label),+].len()];

            fn index(self) -> usize {
                self as usize
            }

            fn name(self) -> &'static str {
                match self { $(Self::$action => $label),+ }
            }

            fn stored_name(self) -> &'static str {
                match self { $(Self::$action => [$($stored,)? stringify!($action)][0]),+ }
            }

            fn defaults() -> Self::Table {
                [$($crate::game::Binding::list([$($binding.into()),*])),+]
            }
        }
    };
}

impl Binding {
    /// Converts the array `bindings` to one action's [`Bindings`]. More than four fail to compile.
    #[inline(always)]
    pub fn list<const N: usize>(bindings: [Self; N]) -> Bindings {
        const { assert!(N <= 4, "an action has more than the maximum of 4 bindings") };
        core::array::from_fn(|index| bindings.get(index).copied())
    }
}

/// An input map: the current bindings of each action. Save it with the settings; see
/// [`actions!`](crate::actions).
#[doc(alias("InputMap", "KeyBindings"))]
#[derive(Clone, Copy, PartialEq)]
pub struct Controls<A: Action>(A::Table);

impl<A: Action> Controls<A> {
    /// Creates controls with the default bindings.
    pub fn new() -> Self {
        Self(A::defaults())
    }

    /// Returns whether any binding of `action` is down in `input`.
    #[doc(alias = "is_down")]
    pub fn held(&self, action: A, input: &Input) -> bool {
        get_action_state(self.get_slots(action), input)[0]
    }

    /// Returns whether a binding of `action` was pressed in this tick while no other was already
    /// down.
    #[doc(alias = "is_just_pressed")]
    pub fn pressed(&self, action: A, input: &Input) -> bool {
        get_action_state(self.get_slots(action), input)[1]
    }

    /// Returns whether a binding of `action` was released in this tick and no other remains down.
    #[doc(alias = "is_just_released")]
    pub fn released(&self, action: A, input: &Input) -> bool {
        get_action_state(self.get_slots(action), input)[2]
    }

    /// Returns −1 if only the action `negative` is held, 1 if only `positive` is held, and
    /// otherwise 0.
    pub fn axis(&self, negative: A, positive: A, input: &Input) -> i32 {
        i32::from(self.held(positive, input)) - i32::from(self.held(negative, input))
    }

    /// Iterates over the bindings of `action`.
    pub fn bindings(&self, action: A) -> impl Iterator<Item = Binding> {
        self.get_slots(action).iter().flatten().copied()
    }

    /// Replaces the first binding of `action` on the same device with `binding`, or adds `binding`
    /// if there is none. Any other action that had `binding` gets the replaced binding, so that no
    /// input triggers two actions.
    #[doc(alias = "remap")]
    pub fn rebind(&mut self, action: A, binding: impl Into<Binding>) {
        rebind(self.0.as_mut(), action.index(), binding.into());
    }

    /// Adds `binding` to `action`, even if other actions have it. Returns [`Full`] if `action`
    /// already has four other bindings.
    pub fn add(&mut self, action: A, binding: impl Into<Binding>) -> Result<(), Full> {
        let (bindings, new) = (&mut self.0.as_mut()[action.index()], Some(binding.into()));
        if !bindings.contains(&new) {
            *bindings.iter_mut().find(|slot| slot.is_none()).ok_or(Full(()))? = new;
        }
        Ok(())
    }

    /// Removes every binding of `action`.
    pub fn clear(&mut self, action: A) {
        self.0.as_mut()[action.index()] = Bindings::default();
    }

    fn get_slots(&self, action: A) -> &Bindings {
        &self.0.as_ref()[action.index()]
    }
}

impl<A: Action> Default for Controls<A> {
    fn default() -> Self {
        Self::new()
    }
}

/// Stores the bindings by action name. An action that the save lacks keeps its default bindings.
impl<A: Action> Saved for Controls<A> {
    fn write(&self, writer: &mut Writer) {
        writer.begin_struct();
        for &action in A::ALL {
            writer.write_name(&StoredName::new(action.stored_name()));
            writer.put(self.get_slots(action));
        }
        writer.end_record();
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let mut controls = Self::new();
        let table = controls.0.as_mut();
        if reader.is_positional() {
            Saved::read_all(table.get_mut(..usize::read(reader)?)?, reader)?;
            return Some(controls);
        }
        let mut record = Record::open_struct(reader)?;
        for &action in A::ALL {
            if let Some(reader) =
                record.enter_optional_field(&StoredName::new(action.stored_name()))
            {
                table[action.index()] = Saved::read(reader)?;
            }
        }
        Some(controls)
    }
}

/// Returns the combined `[held, pressed, released]` state of `bindings` in `input`.
#[inline(never)]
fn get_action_state(bindings: &Bindings, input: &Input) -> [bool; 3] {
    let (mut any, mut was_already_down, mut remains_down) = ([false; 3], false, false);
    for &binding in bindings.iter().flatten() {
        let [held, pressed, released] = input.get_binding_state(binding);
        any = [any[0] | held, any[1] | pressed, any[2] | released];
        was_already_down |= held && !pressed;
        remains_down |= held && !released;
    }
    [any[0], any[1] && !was_already_down, any[2] && !remains_down]
}

/// Implements [`Controls::rebind`] once for every action type.
fn rebind(table: &mut [Bindings], action_index: usize, new: Binding) {
    let old_bindings = table[action_index];
    if old_bindings.contains(&Some(new)) {
        return;
    }
    let is_same_device =
        |slot: &Option<_>| slot.is_some_and(|old| discriminant(&old) == discriminant(&new));
    let slot = old_bindings
        .iter()
        .position(is_same_device)
        .or(old_bindings.iter().position(Option::is_none));
    let slot = slot.unwrap_or(old_bindings.len() - 1);
    for other in table.as_flattened_mut().iter_mut().filter(|other| **other == Some(new)) {
        *other = old_bindings[slot];
    }
    table[action_index][slot] = Some(new);
}
