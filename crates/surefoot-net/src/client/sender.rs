//! Inputs that the server has not acknowledged, and when to send them.

use std::collections::VecDeque;

use surefoot::Input;

use super::clock::stamp;
use crate::wire::{InputPacket, MAX_PACKET};

/// At faster tick rates, several inputs share a packet.
const MOST_PACKETS_A_SECOND: f64 = 64.0;
const LONGEST_SILENCE: f64 = 0.1;
/// The share of the upload rate that packets take while one that went over it is paid off.
const FRUGAL_SHARE: f64 = 0.75;
/// A frame that is later than this is a hitch, which the clock should not learn from.
const MOST_LATENESS: f64 = 0.05;
const TIMES_KEPT: usize = 256;

#[derive(Debug)]
pub(super) struct Sender {
    rate: f64,
    upload_rate: f64,
    /// One for each tick up to `newest`.
    inputs: VecDeque<Input>,
    newest: i64,
    unsent: u32,
    number: u16,
    /// When the latest packets went. The newest is last.
    times: VecDeque<f64>,
    /// In bytes. Negative is a debt.
    credit: f64,
    /// The server has run a tick whose input it lacks, so the oldest inputs must go whatever they cost.
    pub is_missed: bool,
}

impl Sender {
    pub fn new(rate: f64, upload_rate: f64) -> Self {
        let (inputs, times) = Default::default();
        Self { rate, upload_rate, inputs, newest: 0, unsent: 0, number: 0, times, credit: 0.0, is_missed: false }
    }

    /// The seconds between packets.
    pub fn gap(&self) -> f64 {
        f64::from(self.batch()) / self.rate
    }

    fn batch(&self) -> u32 {
        (self.rate / MOST_PACKETS_A_SECOND).ceil() as u32
    }

    /// Ticks that were skipped repeat the input before them, as they do on the server.
    pub fn push(&mut self, tick: i64, input: Input, window: i64) {
        if let Some(last) = self.inputs.back().map(|last| last.repeated()) {
            self.inputs.extend(std::iter::repeat_n(last, (tick - self.newest - 1).clamp(0, window) as usize));
        }
        self.inputs.push_back(input);
        (self.newest, self.unsent) = (tick, self.unsent.saturating_add(1));
        self.acknowledge(tick - window);
    }

    pub fn acknowledge(&mut self, tick: i64) {
        let kept = (self.newest - tick).clamp(0, self.inputs.len() as i64) as usize;
        self.inputs.drain(..self.inputs.len() - kept);
    }

    pub fn sent_at(&self, number: u16) -> Option<f64> {
        self.times.iter().rev().nth(self.number.wrapping_sub(number).wrapping_sub(1).into()).copied()
    }

    /// `clock` is the time on the timeline in ticks, once ticks are being predicted.
    pub fn is_due(&self, now: f64, clock: Option<f64>) -> bool {
        let patience = (self.gap() * if clock.is_some() { 2.5 } else { 0.9 }).min(LONGEST_SILENCE);
        self.unsent >= self.batch() || self.silence(now) >= patience
    }

    /// The tick of the newest input.
    pub fn newest(&self) -> i64 {
        self.newest
    }

    fn silence(&self, now: f64) -> f64 {
        self.times.back().map_or(LONGEST_SILENCE, |last| now - last)
    }

    /// Writes a packet of inputs, with what `news` says of snapshots and of the stream.
    pub fn send(&mut self, now: f64, clock: Option<f64>, view_time: f64, news: InputPacket) -> Vec<u8> {
        let waited = match clock {
            Some(clock) if self.unsent > 0 => clock - (self.newest + 1 - i64::from(self.unsent)) as f64,
            _ => f64::from(self.batch() - 1),
        };
        let packet = InputPacket {
            number: self.number,
            stamp: stamp(now - (waited / self.rate).clamp(0.0, MOST_LATENESS)),
            view_lag: if clock.is_some() { ((self.newest as f64 - view_time) * 4.0).round() as u32 } else { 0 },
            newest: self.newest,
            runs: self.runs(),
            is_complete: true,
            ..news
        };
        let most = MAX_PACKET as f64;
        self.credit = (self.credit + self.silence(now) * self.upload_rate).clamp(-most, most);
        let frugal = self.upload_rate * self.gap().min(LONGEST_SILENCE) * FRUGAL_SHARE;
        let sends_all = self.credit >= 0.0 && std::mem::take(&mut self.is_missed);
        let (mut bytes, has_all) =
            packet.write(if sends_all { most } else { frugal.max(self.credit) } as usize, self.unsent);
        // What does not fit in a whole packet never will, and the server must not wait for it.
        if !has_all && !sends_all {
            InputPacket::mark_incomplete(&mut bytes);
        }
        self.credit -= bytes.len() as f64;
        (self.unsent, self.number) = (0, self.number.wrapping_add(1));
        if self.times.len() == TIMES_KEPT {
            self.times.pop_front();
        }
        self.times.push_back(now);
        bytes
    }

    fn runs(&self) -> Vec<(Input, u32)> {
        let mut runs: Vec<(Input, u32)> = Vec::new();
        for &input in self.inputs.iter().rev() {
            match runs.last_mut() {
                Some((last, length)) if *last == input => *length += 1,
                _ => runs.push((input, 1)),
            }
        }
        runs
    }
}
