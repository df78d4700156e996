use crate::Error;
use crate::error::within;

/// A client's settings. Start from the default and change fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClientSettings {
    /// The seconds by which inputs should be early at the server, on top of what measured jitter and loss need.
    /// 0.016 by default. More means fewer late inputs, and that others see the character later.
    pub margin: f64,
    /// The bytes a second that inputs may take. 2,800 by default. It limits how often old inputs are sent again; new
    /// ones always go.
    pub upload_rate: f64,
    /// The seconds in which what is left of a correction halves on the screen. 0.06 by default; 0 snaps.
    pub smoothing: f64,
    /// A correction of more than this many metres is not smoothed, unless a sudden velocity such as a knockback
    /// explains it. 2 by default.
    pub snap_distance: f64,
    /// How many snapshots' time remote characters are drawn behind the slowest arrivals. 2 by default, which hides
    /// one lost snapshot.
    pub buffered_snapshots: f64,
    /// The most seconds that a remote character carries on for without news. 0.25 by default.
    pub extrapolation: f64,
    /// The seconds of silence from the server after which the client gives up. 5 by default.
    pub timeout: f64,
    /// The [bits](surefoot::Button::bit) of the buttons that fire. While one is held, the client
    /// [reports its view](crate::Client::report_view), in 45 bytes a tick and 13 for each target. By default, all of
    /// the game's own.
    pub view_buttons: u32,
}

impl Default for ClientSettings {
    fn default() -> Self {
        Self {
            margin: 0.016,
            upload_rate: 2800.0,
            smoothing: 0.06,
            snap_distance: 2.0,
            buffered_snapshots: 2.0,
            extrapolation: 0.25,
            timeout: 5.0,
            view_buttons: u32::MAX << surefoot::Button::custom::<0>().bit().trailing_zeros(),
        }
    }
}

impl ClientSettings {
    pub(super) fn check(&self) -> Result<(), Error> {
        within("`margin`", self.margin, 0.0, 1.0)?;
        within("`upload_rate`", self.upload_rate, 1000.0, 1e9)?;
        within("`smoothing`", self.smoothing, 0.0, 10.0)?;
        within("`snap_distance`", self.snap_distance, 0.0, f64::INFINITY)?;
        within("`buffered_snapshots`", self.buffered_snapshots, 0.0, 10.0)?;
        within("`extrapolation`", self.extrapolation, 0.0, 2.0)?;
        within("`timeout`", self.timeout, 0.1, f64::INFINITY)
    }
}
