//! Overriding a param from the command line, so that `balance` can compare two values of it.

use pitlane_files::did_you_mean;
use pitlane_sim::Data;

use crate::api::unknown_id;
use crate::game::{ModSet, Scripts};

impl ModSet {
    /// With a param such as "base:mine.damage" set to a value as it is typed on a command line.
    pub fn with_param(mut self, name: &str, text: &str) -> Result<Self, String> {
        let (id, key) =
            name.split_once('.').ok_or("a param is named as in base:mine.damage; --set changes a setting")?;
        let scripts = Scripts::load(&self);
        let all = &scripts.rules.registry.borrow().params;
        let params = all.get(id).ok_or_else(|| unknown_id("definition", id, all.keys()))?;
        let value = match params.get(key) {
            None if params.is_empty() => Err(format!("`{id}` has no params")),
            None => {
                let keys: Vec<&str> = params.keys().map(String::as_str).collect();
                Err(format!("`{id}` has no param `{key}` (it has {}){}", keys.join(", "), did_you_mean(key, &keys)))
            }
            Some(Data::Number(_)) => {
                let number = text.parse().ok().filter(|number: &f64| number.is_finite());
                number.map(Data::Number).ok_or(format!("expected a number, got `{text}`"))
            }
            Some(Data::Bool(_)) => {
                text.parse().map(Data::Bool).map_err(|_| format!("expected true or false, got `{text}`"))
            }
            Some(Data::Text(_)) => Ok(Data::text(text)),
            Some(_) => Err("it is a table or a vector; change it with a mod that patches it".into()),
        }?;
        self.params.push((id.to_owned(), key.to_owned(), value));
        Ok(self)
    }
}
