//! The macro that implements an operator together with its compound assignment.

/// Implements each `(left, right: Type) => result` as both `left op right` and `left op= right`.
macro_rules! operators {
    ($type:ty { $($op:tt($left:ident, $right:ident: $operand:ty) => $result:expr;)* }) => {
        $(operators!(@name $op $type, $left, $right, $operand, $result);)*
    };
    (@name + $($rest:tt)*) => { operators!(@impl Add add AddAssign add_assign $($rest)*); };
    (@name - $($rest:tt)*) => { operators!(@impl Sub sub SubAssign sub_assign $($rest)*); };
    (@name * $($rest:tt)*) => { operators!(@impl Mul mul MulAssign mul_assign $($rest)*); };
    (@name / $($rest:tt)*) => { operators!(@impl Div div DivAssign div_assign $($rest)*); };
    (@name % $($rest:tt)*) => { operators!(@impl Rem rem RemAssign rem_assign $($rest)*); };
    (
        @impl $trait:ident $method:ident $assign_trait:ident $assign_method:ident
        $type:ty, $left:ident, $right:ident, $operand:ty, $result:expr
    ) => {
        impl core::ops::$trait<$operand> for $type {
            type Output = Self;

            #[inline]
            #[cfg_attr(debug_assertions, track_caller)]
            fn $method(self, $right: $operand) -> Self {
                let $left = self;
                $result
            }
        }

        impl core::ops::$assign_trait<$operand> for $type {
            #[inline]
            #[cfg_attr(debug_assertions, track_caller)]
            fn $assign_method(&mut self, $right: $operand) {
                *self = core::ops::$trait::$method(*self, $right);
            }
        }
    };
}

pub(super) use operators;
