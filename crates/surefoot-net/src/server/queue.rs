//! One client's inputs on the server: exactly one for each tick, whenever they arrive.

use std::collections::BTreeMap;

use surefoot::Input;

use crate::wire::InputPacket;

/// How many missed presses of one button are made up for.
const MOST_OWED: i8 = 3;

#[derive(Debug)]
pub(super) struct InputQueue {
    /// Inputs after `settled`. The server refuses ticks outside a window, which bounds them.
    waiting: BTreeMap<i64, Input>,
    /// Every input up to this tick has been counted, in order, or given up on.
    settled: i64,
    settled_buttons: u32,
    /// The client will send nothing before this tick.
    floor: i64,
    /// The newest input that was due, and its tick.
    latest: Option<(i64, Input)>,
    given_buttons: u32,
    /// For each button, the presses in settled inputs less the presses that the character has seen.
    owed: [i8; 32],
    /// A facing and a turn that came too late for their own ticks.
    missed: (Option<f64>, f64),
    /// The newest tick whose input set the facing.
    faced_at: i64,
}

fn each_bit(bits: u32) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)))
        .take_while(|&bits| bits != 0)
        .map(|bits| bits.trailing_zeros() as usize)
}

impl InputQueue {
    pub fn after(tick: i64) -> Self {
        Self {
            waiting: BTreeMap::new(),
            settled: tick,
            settled_buttons: 0,
            floor: tick,
            latest: None,
            given_buttons: 0,
            owed: [0; 32],
            missed: (None, 0.0),
            faced_at: tick,
        }
    }

    /// Takes in a packet when the server has run tick `now`. The first word on a tick stands.
    pub fn receive(&mut self, packet: &InputPacket, now: i64) {
        let settled = self.settled;
        for (tick, input) in packet.inputs().take_while(|&(tick, _)| tick > settled) {
            if self.waiting.contains_key(&tick) {
                continue;
            }
            self.waiting.insert(tick, *input);
            if tick <= now && tick > self.faced_at {
                self.missed.1 += input.turn();
                if input.yaw().is_some() {
                    (self.missed.0, self.faced_at) = (input.yaw(), tick);
                }
            }
        }
        if packet.is_complete && !packet.runs.is_empty() {
            self.floor = self.floor.max(packet.oldest());
        }
    }

    /// The newest tick up to which nothing more is needed.
    pub fn acknowledged(&self) -> i64 {
        let mut through = self.settled;
        for &tick in self.waiting.keys() {
            if tick > (through + 1).max(self.floor) {
                break;
            }
            through = tick;
        }
        through
    }

    /// The input for `tick`, and whether it was late. Inputs older than `window` ticks are given up on, and a move
    /// is repeated for at most `patience` ticks.
    pub fn take(&mut self, tick: i64, window: i64, patience: i64) -> (Input, bool) {
        if let Some((&due, &input)) = self.waiting.range(..=tick).next_back() {
            self.latest = self.latest.filter(|&(known, _)| known > due).or(Some((due, input)));
        }
        self.settle(tick, window);
        let Some((due, input)) = self.latest else { return (Input::default(), false) };
        let input = match tick - due {
            0 => input,
            late if late <= patience => input.repeated(),
            _ => input.repeated().moving([0.0; 3]),
        };
        let buttons = self.buttons(input.buttons(), tick);
        (self.with_missed_facing(input, tick).with_buttons(buttons), due < tick)
    }

    fn settle(&mut self, tick: i64, window: i64) {
        self.floor = self.floor.max(tick - window);
        while let Some(first) = self.waiting.first_entry() {
            if *first.key() > tick.min((self.settled + 1).max(self.floor)) {
                break;
            }
            let (due, input) = first.remove_entry();
            for bit in each_bit(input.buttons() & !self.settled_buttons) {
                self.owed[bit] = (self.owed[bit] + 1).min(MOST_OWED);
            }
            (self.settled, self.settled_buttons) = (due, input.buttons());
        }
        self.settled = self.settled.max(tick - window - 1);
    }

    /// A button that is owed a press goes down if it was up, and up if it was down so that it can go down next.
    fn buttons(&mut self, held: u32, tick: i64) -> u32 {
        let owed = (0..32).filter(|&bit| self.owed[bit] > 0).fold(0, |owed, bit| owed | 1 << bit);
        let buttons = (held & !owed) | (owed & !self.given_buttons);
        // With no gap left, no earlier press can turn up to match one that was seen.
        let least = if self.settled == tick { 0 } else { -MOST_OWED };
        each_bit(buttons & !self.given_buttons).for_each(|bit| self.owed[bit] -= 1);
        self.owed = self.owed.map(|owed| owed.max(least));
        self.given_buttons = buttons;
        buttons
    }

    fn with_missed_facing(&mut self, input: Input, tick: i64) -> Input {
        let (yaw, turn) = std::mem::take(&mut self.missed);
        if input.yaw().is_some() {
            self.faced_at = tick;
            return input;
        }
        let input = yaw.map_or(input, |yaw| input.facing(yaw));
        if turn == 0.0 { input } else { input.turning(input.turn() + turn) }
    }
}

#[cfg(test)]
mod tests {
    use surefoot::Button;

    use super::*;

    /// Plays a script whose input for tick `n` arrives just before tick `arrival(n)`.
    fn play(script: &[Input], ticks: i64, arrival: impl Fn(i64) -> i64) -> Vec<Input> {
        let mut queue = InputQueue::after(0);
        let mut run = |tick: i64| {
            for (newest, input) in (1..).zip(script).filter(|&(due, _)| arrival(due) == tick) {
                queue.receive(&InputPacket { newest, runs: vec![(*input, 1)], ..InputPacket::default() }, tick - 1);
            }
            queue.take(tick, 240, 60).0
        };
        (1..=ticks).map(&mut run).collect()
    }

    fn jumps(pattern: &str) -> Vec<Input> {
        pattern.chars().map(|mark| Input::default().jumping(mark == '#')).collect()
    }

    fn presses(inputs: &[Input]) -> usize {
        let held: Vec<bool> = [false].into_iter().chain(inputs.iter().map(|at| at.is_held(Button::JUMP))).collect();
        held.windows(2).filter(|pair| pair[1] && !pair[0]).count()
    }

    #[test]
    fn inputs_on_time_pass_unchanged_however_early() {
        let script = jumps("#.##..#.#.");
        assert_eq!(play(&script, 10, |_| 1), script);
    }

    #[test]
    fn a_late_tap_is_played_once() {
        assert_eq!(play(&jumps(".#......"), 8, |due| if due > 1 { due.max(5) } else { 1 }), jumps("....#..."));
    }

    #[test]
    fn a_missed_release_is_played_so_that_the_next_press_counts() {
        assert_eq!(play(&jumps("#.######"), 8, |due| if due > 1 { due.max(5) } else { 1 }), jumps("####.###"));
    }

    #[test]
    fn presses_and_turns_are_kept_in_any_order_of_arrival() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let mut script = Vec::new();
            for run in 0..21 {
                script.extend(vec![Input::default().jumping(run % 2 == 1).turning(1.40625); random.usize(2..9)]);
            }
            let delays: Vec<i64> = script.iter().map(|_| random.i64(-3..8)).collect();
            let given = play(&script, script.len() as i64 + 20, |due| (due + delays[due as usize - 1]).max(1));
            assert_eq!(presses(&given), 10);
            assert_eq!(given.iter().map(Input::turn).sum::<f64>(), 1.40625 * script.len() as f64);
        }
    }

    #[test]
    fn a_silent_client_keeps_its_buttons_and_stops_moving() {
        let input = Input::default().moving([1.0, 0.0, 0.0]).sprinting(true);
        let given = play(&[input.facing(90.0)], 62, |_| 1);
        assert_eq!((given[1], given[60], given[61]), (input, input, Input::default().sprinting(true)));
    }
}
