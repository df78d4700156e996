//! What a game says about how its characters are sent to other clients.

use serde::Serialize;
use surefoot::BodyId;

use super::{ClientId, Server};
use crate::error::{invalid, within};
use crate::{Error, MAX_SHOWN, NetGame};

const MOST_IMPORTANCE: f64 = 1e6;

impl<G: NetGame> Server<G> {
    /// Shows other clients a value with a character, such as its health or its weapon, until another is shown. They
    /// read it with [`Client::shown`](crate::Client::shown). Only changes are sent, so call it as often as you like.
    ///
    /// # Errors
    /// If there is no such character, or the value cannot be serialised in [`MAX_SHOWN`] bytes.
    pub fn show(&mut self, id: impl Into<BodyId>, value: &impl Serialize) -> Result<(), Error> {
        let (index, mut buffer) = (self.index(id.into())?, [0; MAX_SHOWN]);
        let bytes = postcard::to_slice(value, &mut buffer)
            .map_err(|cause| invalid("a shown value", format!("cannot be serialised in {MAX_SHOWN} bytes: {cause}")))?;
        bytes[..].clone_into(&mut self.members[index].shown);
        Ok(())
    }

    /// Sets how much a character matters to other clients. It is 1 at first. When a client's
    /// [budget](crate::ServerSettings::download_rate) is short, a character of importance 4 is sent as often and as
    /// exactly as one at a quarter of its distance. One of importance 0 is hidden: clients are told nothing of it, and
    /// are corrected if they walk into it.
    ///
    /// # Errors
    /// If there is no such character, or the importance is not from 0 to a million.
    pub fn set_importance(&mut self, id: impl Into<BodyId>, importance: f64) -> Result<(), Error> {
        let index = self.index(id.into())?;
        within("a character's importance", importance, 0.0, MOST_IMPORTANCE)?;
        self.members[index].importance = importance as f32;
        Ok(())
    }

    /// Sets a character's [importance](Self::set_importance) to one client, in place of its importance to all. `None`
    /// goes back to that, and `Some(0.0)` hides the character from this client.
    ///
    /// # Errors
    /// As for [`set_importance`](Self::set_importance), or if the client has gone.
    pub fn set_importance_for(
        &mut self,
        client: ClientId,
        id: impl Into<BodyId>,
        importance: Option<f64>,
    ) -> Result<(), Error> {
        let id = self.members[self.index(id.into())?].id;
        within("a character's importance", importance.unwrap_or(1.0), 0.0, MOST_IMPORTANCE)?;
        let peer = self
            .peers
            .get_mut(&client)
            .ok_or_else(|| invalid("the client", format!("is {client}, which is not here")))?;
        match importance {
            Some(importance) => peer.downlink.importance.insert(id, importance as f32),
            None => peer.downlink.importance.remove(&id),
        };
        Ok(())
    }
}
