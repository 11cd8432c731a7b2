//! The hours in which customers are sent nothing that can wait.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::base::time::{Dates, Instant, Interval, Zone};
use crate::business::hours::Stretch;

/// `"21:00-08:00"`, or `""` for none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct QuietHours(Option<Stretch>);

impl TryFrom<String> for QuietHours {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let stretch = (!text.is_empty()).then(|| Stretch::try_from(text.clone())).transpose()?;
        if stretch.is_some_and(|it| it.length() > Self::LONGEST) {
            return Err(format!("{text:?} is longer than {} hours", Self::LONGEST.num_hours()));
        }
        Ok(Self(stretch))
    }
}

impl From<QuietHours> for String {
    fn from(hours: QuietHours) -> Self {
        hours.0.map(|stretch| stretch.to_string()).unwrap_or_default()
    }
}

impl Default for QuietHours {
    fn default() -> Self {
        Self(Stretch::try_from("21:00-08:00".to_owned()).ok())
    }
}

impl QuietHours {
    pub const NONE: Self = Self(None);
    const LONGEST: TimeDelta = TimeDelta::hours(18);

    pub fn length(self) -> TimeDelta {
        self.0.map(Stretch::length).unwrap_or_default()
    }

    /// The period of quiet hours that `instant` falls in, if any.
    pub fn around(self, instant: Instant, zone: &Zone) -> Option<Interval> {
        let stretch = self.0?;
        let days = Dates::single(zone.date(instant)).widened(1, 0);
        days.iter().map(|day| stretch.on(day, zone).during).find(|quiet| quiet.holds(instant))
    }
}
