//! Reading, changing and checking settings by their dotted keys.

use super::declare::{Config, SETTINGS, Setting};
use super::value::{Kind, Value};
use crate::Error;

impl Setting {
    /// Its dotted key, as in files: `"walk.speed"`.
    pub fn key(&self) -> &'static str {
        self.key
    }

    /// Its type and its range.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its unit, such as `"m/s"`. It is empty if there is none.
    pub fn unit(&self) -> &'static str {
        self.unit
    }

    /// What it does, in a sentence or two.
    pub fn text(&self) -> &'static str {
        self.text
    }
}

impl Config {
    /// Every setting, for building an editor or a binding.
    ///
    /// ```
    /// use surefoot::Config;
    /// use surefoot::config::Value;
    ///
    /// let mut config = Config::default();
    /// config.set("walk.speed", 6.0)?;
    /// config.set("platform.on_leave", "add-upward")?;
    /// assert_eq!(config.get("walk.speed")?, Value::Number(6.0));
    /// for setting in Config::settings() {
    ///     println!("{} = {} {}", setting.key(), config.get(setting.key())?, setting.unit());
    /// }
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    pub fn settings() -> impl Iterator<Item = &'static Setting> + Clone {
        SETTINGS.iter().copied().flatten()
    }

    /// The value of the setting with this dotted key.
    ///
    /// # Errors
    /// If there is no such setting.
    pub fn get(&self, key: &str) -> Result<Value<'static>, Error> {
        Ok((find(key)?.get)(self))
    }

    /// Changes the setting with this dotted key. Rules between settings, such as a height of at least two radii, are
    /// left to [`validate`](Self::validate), so that they can be set in any order.
    ///
    /// # Errors
    /// If there is no such setting, or the value has another type or is out of range.
    pub fn set<'a>(&mut self, key: &str, value: impl Into<Value<'a>>) -> Result<(), Error> {
        let (setting, value) = (find(key)?, value.into());
        setting.kind.check(setting.key, value)?;
        (setting.set)(self, value);
        Ok(())
    }

    /// Checks every setting. A character does this when it is given a config.
    ///
    /// # Errors
    /// [`Error::Config`], naming the first setting that is NaN or out of range.
    pub fn validate(&self) -> Result<(), Error> {
        Self::settings().try_for_each(|setting| setting.kind.check(setting.key, (setting.get)(self)))?;
        for (key, height) in [("height", self.height), ("crouch_height", self.crouch_height)] {
            if height < 2.0 * self.radius {
                let problem = format!("is {height}, but must be at least twice the `radius` of {}", self.radius);
                return Err(Error::Config { key, problem });
            }
        }
        if self.crouch_height > self.height {
            let problem = format!("is {}, but must be at most the `height` of {}", self.crouch_height, self.height);
            return Err(Error::Config { key: "crouch_height", problem });
        }
        Ok(())
    }
}

fn find(key: &str) -> Result<&'static Setting, Error> {
    let unknown = || Error::invalid("the key", format!("{key:?} names no setting"));
    Config::settings().find(|setting| setting.key == key).ok_or_else(unknown)
}
