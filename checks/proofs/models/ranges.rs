//! A back end whose lanes are ranges of integers, each with its residue modulo `q`.
//!
//! A method panics if its precondition could fail, or if its result could wrap. Only the low products
//! of Shoup's method may wrap, and that method and Montgomery's have the results that the `products`
//! claim proves. In memory a lane is a handle of its value. The library's tables hold plain numbers.

use std::array::from_fn;
use std::cell::RefCell;
use std::ops::{Range, RangeInclusive};

use super::residue::Residue;
use super::unmodelled;
use crate::backend::portable::Portable;
use crate::backend::simd::{Lane, Simd};
use crate::backend::table::compile_kernels;
use crate::backend::{Kernels, State, States};
use crate::params::ParameterSet;
use crate::params::roots::{Tile, power};
use crate::testing::{cdt, roots};

pub type Span = RangeInclusive<i128>;
/// The index of a value, with the top bit set.
pub type Handle = u32;

const HANDLE_BIT: u32 = 1 << 31;
pub const UNSIGNED: Span = 0..=u32::MAX as i128;
pub const SIGNED: Span = i32::MIN as i128..=i32::MAX as i128;
const MASK: Span = -1..=0;

#[derive(Clone)]
pub struct Value {
    /// Of the integer that the lane holds modulo 2^32.
    pub span: Span,
    pub residue: Residue,
    product: Option<(Half, Handle, Handle)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Half {
    Low,
    High,
}

#[derive(Default)]
pub struct Machine {
    q: u64,
    is_centred: bool,
    values: Vec<Value>,
    tables: Vec<Range<usize>>,
    /// What a word may be that scalar code wrote. By default none may be loaded.
    pub scalar_words: Option<Span>,
    /// A planted fault: after this many reductions, one does nothing.
    pub sound_reductions: Option<usize>,
}

thread_local!(static MACHINE: RefCell<Machine> = RefCell::default());

pub fn machine<T>(work: impl FnOnce(&mut Machine) -> T) -> T {
    MACHINE.with_borrow_mut(work)
}

pub fn is_inside(inner: &Span, outer: &Span) -> bool {
    outer.start() <= inner.start() && inner.end() <= outer.end()
}

fn hull(x: &Span, y: &Span) -> Span {
    *x.start().min(y.start())..=*x.end().max(y.end())
}

fn difference(x: &Span, y: &Span) -> Span {
    x.start() - y.end()..=x.end() - y.start()
}

fn addresses<T>(table: &[T]) -> Range<usize> {
    table.as_ptr().addr()..table.as_ptr().addr() + size_of_val(table)
}

impl Machine {
    pub fn new(set: &ParameterSet, is_centred: bool) -> Self {
        let roots = roots(set);
        let [forward, inverse] = [&roots.forward, &roots.inverse].map(|way| addresses(&way.tiles));
        let tables = vec![forward, inverse, addresses(&roots.scales), addresses(&cdt(set).tree)];
        Self { q: set.q().into(), is_centred, tables, ..Self::default() }
    }

    pub fn value(&self, handle: Handle) -> &Value {
        self.values.get((handle ^ HANDLE_BIT) as usize).expect("a lane was never written")
    }

    fn push(&mut self, span: Span, residue: Residue) -> Handle {
        self.values.push(Value { span, residue, product: None });
        HANDLE_BIT | (self.values.len() - 1) as u32
    }

    pub fn input(&mut self, span: Span) -> Handle {
        self.push(span, Residue::input(self.values.len() as u32 + 1))
    }

    fn constant(&mut self, value: u32) -> Handle {
        self.push(value.into()..=value.into(), Residue::constant(value.into(), self.q))
    }

    fn known(&self, x: Handle) -> Option<i128> {
        Some(*self.value(x).span.start()).filter(|start| start == self.value(x).span.end())
    }

    /// The span of `x`, which a method needs to lie in `allowed`.
    #[track_caller]
    fn within(&self, x: Handle, allowed: &Span, method: &str) -> Span {
        let span = &self.value(x).span;
        assert!(is_inside(span, allowed), "`{method}` needs {allowed:?}, and may get {span:?}");
        span.clone()
    }

    fn narrow(&mut self, span: Span, residue: Residue) -> Handle {
        assert!(is_inside(&span, &UNSIGNED) || is_inside(&span, &SIGNED), "{span:?} wraps");
        self.push(span, residue)
    }

    fn load<T: Lane>(&mut self, word: &T) -> Handle {
        if self.tables.iter().any(|table| table.contains(&(&raw const *word).addr())) {
            self.constant(word.to_bits())
        } else if word.to_bits() & HANDLE_BIT == 0 {
            self.input(self.scalar_words.clone().expect("scalar code wrote a lane"))
        } else {
            word.to_bits()
        }
    }

    fn sum(&self, x: Handle, y: Handle) -> (Span, Residue) {
        let (x, y) = (self.value(x), self.value(y));
        let span = x.span.start() + y.span.start()..=x.span.end() + y.span.end();
        (span, x.residue.plus(&y.residue, self.q))
    }

    fn add(&mut self, x: Handle, y: Handle) -> Handle {
        let (span, residue) = self.shoup(x, y).unwrap_or_else(|| self.sum(x, y));
        self.narrow(span, residue)
    }

    fn add_wide(&mut self, x: Handle, y: Handle) -> Handle {
        let (span, residue) = self.sum(x, y);
        assert!(*span.end() <= u64::MAX.into(), "{span:?} wraps");
        self.push(span, residue)
    }

    fn sub(&mut self, x: Handle, y: Handle) -> Handle {
        let (x, y) = (self.value(x), self.value(y));
        let negated = y.residue.scaled(self.q - 1, self.q);
        self.narrow(difference(&x.span, &y.span), x.residue.plus(&negated, self.q))
    }

    /// What is known of `x·w`, if `left` is that and `right` is `−q` times the estimate from `w`'s
    /// companion.
    fn shoup(&self, left: Handle, right: Handle) -> Option<(Span, Residue)> {
        let factors = |handle, half| {
            let (found, x, constant) = self.value(handle).product?;
            (found == half).then_some((x, self.known(constant)?))
        };
        let ((x, w), (estimate, minus_q)) = (factors(left, Half::Low)?, factors(right, Half::Low)?);
        let q = i128::from(self.q);
        let is_sound = minus_q == (1 << 32) - q && (0..q).contains(&w);
        (is_sound && factors(estimate, Half::High)? == (x, (w << 32) / q)).then(|| {
            let start = if self.is_centred { -q } else { 0 };
            self.within(x, &(2 * start..=2 * start + 4 * q), "Shoup's method");
            (
                start + i128::from(self.is_centred)..=start + 2 * q - 1,
                self.value(left).residue.clone(),
            )
        })
    }

    /// Of the whole product. A centred back end's `x` may be negative.
    fn product(&mut self, x: Handle, y: Handle) -> Handle {
        let (a, b) = (self.value(x).span.clone(), self.within(y, &UNSIGNED, "mul"));
        let ends = hull(
            &(a.start() * b.start()..=a.end() * b.start()),
            &(a.start() * b.end()..=a.end() * b.end()),
        );
        self.push(ends, self.value(x).residue.times(&self.value(y).residue, self.q))
    }

    fn mul_wide(&mut self, x: Handle, y: Handle) -> Handle {
        self.within(x, &UNSIGNED, "mul_wide");
        self.product(x, y)
    }

    /// Its span is that of the whole product, so whatever takes it finds out if it has wrapped.
    fn mul_low(&mut self, x: Handle, y: Handle) -> Handle {
        let product = self.product(x, y);
        self.values.last_mut().unwrap().product = Some((Half::Low, x, y));
        product
    }

    /// Only Shoup's method can use it.
    fn mul_high(&mut self, x: Handle, y: Handle) -> Handle {
        let estimate = self.push(*SIGNED.start()..=*UNSIGNED.end(), Residue::Unknown);
        self.values.last_mut().unwrap().product = Some((Half::High, x, y));
        estimate
    }

    fn montgomery(&mut self, x: Handle, q: Handle, minus_q_inverse: Handle) -> Handle {
        let (q, factor) = (self.known(q).unwrap(), self.known(minus_q_inverse).unwrap());
        assert!(q == self.q.into() && (q * factor + 1) % (1 << 32) == 0, "another modulus");
        let shrink = power((q as u32).div_ceil(2), 32, q as u32);
        let most = *self.within(x, &(0..=i64::MAX.into()), "montgomery").end();
        let residue = self.value(x).residue.scaled(shrink.into(), self.q);
        self.narrow(0..=q + (most >> 32), residue)
    }

    fn reduce(&mut self, x: Handle, m: Handle) -> Handle {
        self.fold(x, m, 0, "reduce")
    }

    fn lift(&mut self, x: Handle, m: Handle) -> Handle {
        self.fold(x, m, -1, "lift")
    }

    /// Takes `x` to `[0, m)` from a range that is twice as wide, and starts at `start·m`.
    fn fold(&mut self, x: Handle, m: Handle, start: i128, method: &str) -> Handle {
        if self.sound_reductions.take_if(|left| *left == 0).is_some() {
            return x;
        }
        self.sound_reductions = self.sound_reductions.map(|left| left - 1);
        let m = self.known(m).expect("a reduction needs a constant");
        assert!(m < 1 << 31 && m % i128::from(self.q) == 0, "`{method}` by {m}");
        self.within(x, &(start * m..=(start + 2) * m - 1), method);
        self.push(0..=m - 1, self.value(x).residue.clone())
    }

    fn less(&mut self, x: Handle, y: Handle) -> Handle {
        let gap = difference(&self.within(x, &SIGNED, "less"), &self.within(y, &SIGNED, "less"));
        assert!(is_inside(&gap, &SIGNED), "`less` wraps at {gap:?}");
        self.push(MASK, Residue::Unknown)
    }

    fn either(&mut self, choices: &[Handle]) -> Handle {
        let spans = choices.iter().map(|&choice| self.value(choice).span.clone());
        self.narrow(spans.reduce(|x, y| hull(&x, &y)).unwrap(), Residue::Unknown)
    }

    fn select(&mut self, mask: Handle, x: Handle, y: Handle) -> Handle {
        self.within(mask, &MASK, "select");
        self.either(&[x, y])
    }

    /// Only with a mask.
    fn and(&mut self, x: Handle, mask: Handle) -> Handle {
        let zero = self.constant(0);
        self.select(mask, x, zero)
    }

    /// Only of two masks.
    fn or(&mut self, x: Handle, y: Handle) -> Handle {
        self.within(y, &MASK, "or");
        self.select(x, x, y)
    }
}

/// The kernels take other paths at each number of lanes, and where values are centred.
#[derive(Clone, Copy)]
pub struct Ranges<const LANES: usize, const IS_CENTRED: bool = false>;

pub const WIDTHS: [&dyn Kernels; 4] =
    [&Ranges::<1>, &Ranges::<8>, &Ranges::<16>, &Ranges::<8, true>];

compile_kernels!(Ranges<1>, Ranges<1>, name: "1 lane", lanes: 1, narrow_lanes: 1);
compile_kernels!(Ranges<8>, Ranges<8>, name: "8 lanes", lanes: 1, narrow_lanes: 1);
compile_kernels!(Ranges<16>, Ranges<16>, name: "16 lanes", lanes: 1, narrow_lanes: 1);
compile_kernels!(Ranges<8, true>, Ranges<8, true>, name: "8 centred lanes", lanes: 1, narrow_lanes: 1);

impl<const LANES: usize, const IS_CENTRED: bool> Ranges<LANES, IS_CENTRED> {
    fn vectors(&self) -> Self {
        *self
    }

    unmodelled! {
        fn absorb(&mut State, &[u8], usize) -> usize;
        fn permute_lanes(&mut States, usize);
        fn add_blocks(&mut States, &[&[u8]]);
    }
}

macro_rules! lane_by_lane {
    ($($name:ident($($operand:ident),*))*) => {$(
        fn $name(self, $($operand: Self::Vector),*) -> Self::Vector {
            machine(|machine| from_fn(|lane| machine.$name($($operand[lane]),*)))
        }
    )*};
}

impl<const LANES: usize, const IS_CENTRED: bool> Simd for Ranges<LANES, IS_CENTRED> {
    const LANES: usize = LANES;
    const IS_ONE_REGISTER: bool = LANES > 1 && !IS_CENTRED;
    const IS_CENTRED: bool = IS_CENTRED;
    type Vector = [Handle; LANES];
    type Wide = [Handle; LANES];

    lane_by_lane! {
        add(x, y) sub(x, y) and(x, y) or(x, y) less(x, y) select(mask, x, y) reduce(x, m) lift(x, m)
        mul_low(x, y) mul_high(x, y) mul_wide(x, y) add_wide(x, y) montgomery(x, q, factor)
    }

    fn splat(self, value: u32) -> Self::Vector {
        [machine(|machine| machine.constant(value)); LANES]
    }

    fn load<T: Lane>(self, from: &[T]) -> Self::Vector {
        machine(|machine| from_fn(|lane| machine.load(&from[lane])))
    }

    fn store<T: Lane>(self, to: &mut [T], x: Self::Vector) {
        to[..LANES].copy_from_slice(&x.map(T::from_bits));
    }

    fn permute(self, x: Self::Vector, _indices: Self::Vector) -> Self::Vector {
        [machine(|machine| machine.either(&x)); LANES]
    }

    fn transpose(self, tile: &mut Tile) {
        Portable.vectors().transpose(tile);
    }

    fn total(self, x: Self::Vector) -> Self::Vector {
        [machine(|machine| x.into_iter().reduce(|x, y| machine.add(x, y)).unwrap()); LANES]
    }

    unmodelled! {
        fn load_bytes(&[u8]) -> Self::Vector;
        fn store_bytes(&mut [u8], Self::Vector);
        fn store_shifted(&mut [u8], [Self::Vector; 4], u32);
        fn shift_left(Self::Vector, Self::Vector) -> Self::Vector;
        fn shift_right(Self::Vector, Self::Vector) -> Self::Vector;
    }
}
